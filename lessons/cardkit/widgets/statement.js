// Sends a Statement box's whole text in one message. A widget's own value can lag behind its button.
() => {
  if (window.cardkitStatements) return;
  window.cardkitStatements = true;
  const send = (event) => {
    const [box, outbox] = event.target.closest(".widget-hbox").querySelectorAll("input");
    event.stopPropagation();
    outbox.value = JSON.stringify([event.timeStamp, box.value]); // the time makes a repeat a change
    box.value = "";
    for (const input of [box, outbox]) input.dispatchEvent(new Event("change", { bubbles: true }));
  };
  addEventListener("click", (event) => event.target.closest(".cardkit-run") && send(event), true);
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target.matches(".cardkit-statement input")) send(event);
  }, true);
}
