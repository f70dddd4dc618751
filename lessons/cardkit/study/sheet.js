// The browser's half of sheet.py: sends a form to Python, and manages the keyboard focus.
(script) => {
  const sheetOf = (event) => event.target.closest?.(".cardkit-sheet");
  const INDENT = "    ", DEEPEST = 5;

  function show(sheet) {
    sheet.querySelector("[data-focus]")?.focus({ preventScroll: true });
    sheet.closest(".cardkit-panel").scrollIntoView({ block: "nearest" });
    if (document.activeElement.matches("button")) document.activeElement.scrollIntoView({ block: "nearest" });
    const field = document.activeElement;
    if (field.matches("textarea")) field.setSelectionRange(field.value.length, field.value.length);
  }

  // Shift+Enter on the cell moves on to the next, which may push the panel off the screen.
  setTimeout(() => {
    const cell = script.closest(".jp-Cell"), sheet = cell?.querySelector(".cardkit-sheet");
    const justRun = [cell, cell?.nextElementSibling].some((near) => near?.matches(".jp-mod-active"));
    if (sheet && justRun && !cell.closest(".jp-Deck") && sheet.querySelector("[data-focus]")) show(sheet);
  }, 400);

  if (window.cardkitSheets) return;
  window.cardkitSheets = true;
  const on = (type, handle) => addEventListener(type, (event) => sheetOf(event) && handle(event, sheetOf(event)), true);

  on("submit", (event, sheet) => {
    event.preventDefault();
    if (!event.submitter?.value) return; // the player's own buttons
    const canvas = sheet.parentElement, panel = sheet.closest(".cardkit-panel");
    const ahead = [...canvas.children].find((each) => each.dataset.action === event.submitter.value);
    if (ahead && !sheet.ariaBusy && !sheet.closest(".jupyter-widgets-disconnected")) {
      canvas.replaceChildren(ahead.content);
      panel.querySelector("[role=status]").innerHTML = ahead.dataset.caption;
      return show(canvas.firstElementChild);
    }
    const fields = { ...Object.fromEntries(new FormData(sheet)), action: event.submitter.value, sent: Date.now() };
    const lines = [...sheet.querySelectorAll(".lines li")];
    if (lines.length) fields.lines = JSON.stringify(lines.map((li) => [+li.dataset.id, depth(li), isOut(li)]));
    new MutationObserver((_, watcher) => {
      watcher.disconnect();
      const elsewhere = document.activeElement !== document.body && !canvas.closest(".jp-Cell")?.contains(document.activeElement);
      // A script that arrives in a widget does not run by itself. The player has one.
      for (const idle of canvas.querySelectorAll("script")) {
        idle.replaceWith(Object.assign(document.createElement("script"), { text: idle.text }));
      }
      const player = canvas.querySelector(".cardkit-player");
      if (player) Object.assign(player, { tabIndex: 0 }).dataset.focus = "";
      if (!elsewhere) show(canvas.firstElementChild);
      if (!elsewhere && player) setTimeout(() => panel.scrollIntoView({ block: "nearest" }), 200); // it has grown
    }).observe(canvas, { childList: true });
    sheet.ariaBusy = true;
    const inbox = panel.querySelector(".cardkit-inbox input");
    inbox.value = JSON.stringify(fields);
    inbox.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // The second half of a double click on a button would land on whatever has taken its place.
  let wasOnButton;
  for (const type of ["mousedown", "mouseup", "click", "dblclick"]) addEventListener(type, (event) => {
    if (type === "mousedown" && event.detail === 1) wasOnButton = event.target.closest?.(".cardkit-sheet button[value]");
    if (wasOnButton && event.detail > 1) event.preventDefault(), event.stopImmediatePropagation();
  }, true);
  on("change", (event, sheet) => event.target.matches("select") && sheet.requestSubmit(event.target.nextElementSibling));

  on("keydown", (event, sheet) => {
    const { key, target } = event, command = event.ctrlKey || event.metaKey;
    if (key === "Escape") return sheet.closest(".jp-Cell")?.focus();
    if (key.startsWith("Page") || (command && key === "s")) return; // a clicker, and saving
    event.stopPropagation(); // or Jupyter takes the key for a command of its own
    if (key === "Enter" && (event.shiftKey || command || target.matches("input, .short, .lines li"))) {
      event.preventDefault();
      if (!event.repeat) sheet.querySelector("button.main")?.click();
    } else if (target.matches(".lines li")) lineKey(event, target);
    else if (target.matches("textarea.code")) codeKey(event, target);
  });

  // Tab indents only at the start of a line. Elsewhere it leaves the box, as Shift+Tab always does.
  function codeKey(event, box) {
    const before = box.value.slice(0, box.selectionStart).split("\n").pop();
    const margin = before.match(/^ */)[0];
    if (event.key === "Enter") {
      document.execCommand("insertText", false, `\n${margin}${before.trimEnd().endsWith(":") ? INDENT : ""}`);
    } else if (event.key === "Tab" && !event.shiftKey && before === margin && margin.length < DEEPEST * INDENT.length) {
      document.execCommand("insertText", false, INDENT);
    } else if (event.key === "Backspace" && before === margin && margin.endsWith(INDENT) && box.selectionStart === box.selectionEnd) {
      box.selectionStart -= INDENT.length;
      document.execCommand("delete");
    } else return;
    event.preventDefault();
  }

  const depth = (li) => +li.style.getPropertyValue("--depth");
  const isOut = (li) => li.classList.contains("out");
  const indent = (li, to) => li.style.setProperty("--depth", Math.max(0, Math.min(DEEPEST, to)));
  const MOVES = {
    up: (li) => li.previousElementSibling && li.after(li.previousElementSibling),
    down: (li) => li.nextElementSibling && li.before(li.nextElementSibling),
    left: (li) => indent(li, depth(li) - 1),
    right: (li) => indent(li, depth(li) + 1),
    out: (li) => li.querySelector("[data-move=out]") && li.classList.toggle("out"),
  };

  function choose(li) {
    for (const other of li.parentElement.children) other.tabIndex = other === li ? 0 : -1;
    li.ariaLabel = `${li.firstElementChild.textContent}, ${isOut(li) ? "left out" : `indent ${depth(li)}`}`;
    li.focus();
  }

  function lineKey(event, li) {
    const move = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", " ": "out", Delete: "out", Backspace: "out" }[event.key];
    if (!move) return;
    event.preventDefault();
    const neighbour = { up: li.previousElementSibling, down: li.nextElementSibling }[move];
    if (neighbour !== undefined && !event.shiftKey) return choose(neighbour ?? li);
    MOVES[move](li);
    choose(li);
  }

  on("pointerdown", (event) => {
    const li = event.target.closest(".lines li"), move = event.target.dataset.move;
    if (!li || event.button) return;
    event.preventDefault();
    if (move) MOVES[move](li);
    choose(li);
    if (move) return;
    const first = depth(li), dragging = new AbortController(), { signal } = dragging;
    addEventListener("pointermove", ({ clientX, clientY }) => {
      const middle = (other) => other.getBoundingClientRect().top + other.getBoundingClientRect().height / 2;
      while (li.previousElementSibling && clientY < middle(li.previousElementSibling)) MOVES.up(li);
      while (li.nextElementSibling && clientY > middle(li.nextElementSibling)) MOVES.down(li);
      indent(li, first + Math.round((clientX - event.clientX) / 36));
    }, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (dragging.abort(), choose(li)), { signal });
  });

  // Jupyter makes links to notebooks work in plain outputs only. The still picture has a twin of each.
  on("click", (event, sheet) => {
    const lesson = event.target.closest("a")?.dataset.lesson;
    const twin = lesson && sheet.closest(".jp-OutputArea")?.querySelector(`.cardkit-still a[data-lesson="${lesson}"]`);
    if (twin) event.preventDefault(), event.stopPropagation(), twin.click();
  });
}
