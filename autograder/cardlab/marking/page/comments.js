// Offers earlier comments above the comment box: those with the words typed so far.

import { $, fill, make } from "./shell.js";

export function offerComments(earlier, take) {
  const box = $("#comment");
  let offered = [];
  let place = -1;

  function draw() {
    const option = (text, index) =>
      make(
        "li",
        {
          role: "option",
          ariaSelected: String(index === place),
          onmousedown: (event) => (event.preventDefault(), pick(index)),
        },
        text,
      );
    fill("#earlier", offered.map(option));
    $("#earlier").hidden = !offered.length;
    $("#earlier").children[place]?.scrollIntoView({ block: "nearest" });
  }

  function pick(index) {
    place = index;
    take(offered[index]);
    draw();
  }

  function search() {
    const words = box.value.toLowerCase().split(/\s+/);
    offered = earlier().filter((text) => words.every((word) => text.toLowerCase().includes(word)));
    place = -1;
    draw();
  }

  box.addEventListener("focus", search);
  box.addEventListener("input", search);
  box.addEventListener("blur", () => ($("#earlier").hidden = true));
  box.addEventListener("keydown", (event) => {
    if (!offered.length || !["ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    pick(
      (event.key === "ArrowDown" ? place + 1 : Math.max(place, 0) - 1 + offered.length) %
        offered.length,
    );
  });
}
