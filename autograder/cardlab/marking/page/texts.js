// Where else a written answer may be: a student's documents, and prose among their cells.

import { ask, make, run } from "./shell.js";

export function otherTexts(student, texts) {
  return texts.map(({ file, text, html }) =>
    make(
      "div",
      { className: "cell document" },
      !html && make("button", { onclick: () => run(() => download(student, file)) }, "Download"),
      make("small", {}, html ? `Other text in ${file}` : file),
      html && make("div", { className: "written", innerHTML: html }),
      !html && make("div", { className: "text" }, text || "Download this file to read it."),
    ),
  );
}

async function download(student, file) {
  document.activeElement.blur(); // so that Enter still saves
  const { data } = await ask("file", { student, file });
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  make("a", { href, download: file.split("/").at(-1) }).click();
}
