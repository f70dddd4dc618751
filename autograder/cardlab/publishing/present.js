// A JupyterLab extension for the lecture: the clicker, fitting each slide, and a reload that keeps its place.
// jupyterlab-deck shows the cells of a slide up to the active one. Its own keys wait for a focus that they never get.

const SIZES = [1, 0.93, 0.86, 0.8, 0.75]; // of a slide's text, until the slide fits

function lecture(app, panel) {
  const { content: notebook, context, sessionContext } = panel;
  const scroller = notebook.node.querySelector(".jp-WindowedPanel-outer");
  const isPresenting = () => panel.hasClass("jp-Deck");
  const isCode = (cell) => cell.model.type === "code";
  const slide = () => notebook.widgets.filter((cell) => cell.hasClass("jp-deck-mod-onscreen"));
  const shown = () => slide().filter((cell) => cell.node.offsetHeight > 0);
  const last = (selector) => shown().flatMap((cell) => [...cell.node.querySelectorAll(selector)]).findLast((node) => node.checkVisibility());
  const below = (box) => box.scrollHeight - box.clientHeight - box.scrollTop;
  // What lies over the slide: a question for the hall, lines to put in order, or a hint that did not fit.
  const cover = () => last(".cardkit-panel:has(.top, .lines)") ?? last("details.cover[open]");

  function focus() {
    notebook.mode = "command";
    notebook.activeCell.node.focus({ preventScroll: true });
  }

  function move(by) {
    notebook.deselectAll();
    notebook.activeCellIndex += by;
    focus();
  }

  // A cell runs once. Run again, a prediction would meet a later class, and a widget would lose its game.
  function isDue(cell) {
    if (!isCode(cell)) return false;
    const above = slide().slice(0, slide().indexOf(cell)).filter(isCode);
    const { executionCount: ran, executionState: state, isDirty: isEdited } = cell.model;
    return state !== "running" && (!ran || isEdited || above.some(({ model }) => model.executionCount > ran || model.executionState === "running"));
  }

  // Saved, what has run survives a reload.
  let saving = Promise.resolve();
  const save = () => (saving = saving.then(() => context.model.dirty && context.save()).catch(() => {}));

  async function run() {
    await sessionContext.ready;
    app.commands.execute("notebook:run-cell").then(save, save);
    await new Promise(requestAnimationFrame); // by then the command has chosen its cell
    move(1);
  }

  const folded = (cell) => cell.node.querySelector(".jp-MarkdownOutput details:not([open])");
  // Hints and worked answers wait for the lecturer.
  const isExercise = () => slide().filter(isCode).some(({ model }) =>
    model.getMetadata("nbgrader")?.solution || model.getMetadata("tags")?.some((tag) => ["practice", "check"].includes(tag)));

  // The clicker folds a hint that covers the slide. In a widget, it presses the first of these buttons.
  function pressInCover(...actions) {
    const box = cover();
    if (box?.open) box.open = false;
    else actions.map((action) => box?.querySelector(`button[value=${action}]`)).find(Boolean)?.click();
    return Boolean(box);
  }

  function next() {
    const scroll = (box) => box.scrollBy(0, 0.8 * box.clientHeight);
    if (cover()?.open && below(cover()) > 8) return scroll(cover());
    if (pressInCover("reveal", "offer", "question", "close")) return;
    const cell = notebook.activeCell;
    if (isDue(cell) || cell.rendered === false) return run();
    if (!isCode(cell) && below(scroller) > 8) return scroll(scroller);
    if (folded(cell) && !isExercise()) folded(cell).open = true;
    else move(1);
  }

  function unfold() {
    const fold = shown().map(folded).find(Boolean);
    if (fold) fold.open = true;
  }

  const back = () => pressInCover("offer", "question", "close") || move(-1);
  const CLICKER = { PageDown: next, PageUp: back, "Shift Enter": run };
  const KEYBOARD = { " ": next, "Shift  ": back, ArrowRight: () => move(1), ArrowLeft: back, ".": unfold };
  let pressed = Promise.resolve();
  function onKey(event) {
    if (!isPresenting() || event.ctrlKey || event.metaKey || event.altKey || document.querySelector(".jp-Dialog")) return;
    const key = (event.shiftKey ? "Shift " : "") + event.key;
    const inOutput = event.target.closest(".jp-OutputArea"); // a widget keeps all keys but the clicker's
    const isTyping = inOutput || event.target.closest("input, textarea, [contenteditable=true]");
    const action = inOutput && key === "Shift Enter" ? null : (CLICKER[key] ?? (isTyping ? null : KEYBOARD[key]));
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    pressed = pressed.then(action, action);
  }
  document.addEventListener("keydown", onKey, true);

  // After a click beside the slide or on an arrow, Enter and the other keys of a notebook still work.
  document.addEventListener("click", ({ target }) => {
    const keepsFocus = ".jp-Cell, .jp-Dialog, .lm-Menu";
    if (target.isConnected && !target.closest(keepsFocus)) setTimeout(() => isPresenting() && focus());
  });

  function shrinkToFit() {
    const box = cover() ?? scroller;
    return SIZES.some((size) => {
      document.body.style.setProperty("--slide-size", size);
      return box.scrollHeight <= box.clientHeight;
    });
  }

  let hint; // the innermost one that is open
  function fit() {
    if (!isPresenting()) return;
    const before = hint;
    hint = isExercise() ? last(".jp-MarkdownOutput details[open]") : undefined;
    if (hint && !hint.contains(before)) { // it has just been opened
      hint.classList.remove("cover");
      hint.classList.toggle("cover", !shrinkToFit());
    }
    if (shrinkToFit() || cover()) return;
    // It is too long even so. Fold a hint, or else show the newest part, and a text from its start.
    if (hint) return (hint.open = false);
    scroller.scrollTop = scroller.scrollHeight;
    const { node } = notebook.activeCell;
    if (!isCode(notebook.activeCell) && node.getBoundingClientRect().top < 0) node.scrollIntoView();
  }
  let frame;
  const fitSoon = () => (cancelAnimationFrame(frame), (frame = requestAnimationFrame(fit)));
  const sizes = new ResizeObserver(fitSoon);
  sizes.observe(scroller);
  sizes.observe(notebook.node.querySelector(".jp-WindowedPanel-viewport"));
  notebook.node.addEventListener("submit", (event) => sizes.observe(event.composedPath()[1]), true); // a cover's content
  notebook.node.addEventListener("toggle", fitSoon, true);

  const stop = Object.assign(document.createElement("button"), { id: "slides-stop", textContent: "■ Stop" });
  stop.onclick = () => sessionContext.session?.kernel?.interrupt();
  panel.node.append(stop);
  sessionContext.statusChanged.connect((_, status) => {
    stop.classList.toggle("busy", status === "busy");
    if (status.endsWith("restarting")) for (const cell of notebook.widgets.filter(isCode)) cell.model.executionCount = null;
  });

  // Each lecture has a folder of its own.
  const place = `slide ${JSON.parse(document.getElementById("jupyter-config-data").textContent).serverRoot}/${context.path}`;
  notebook.activeCellIndex = Math.max(0, notebook.widgets.findIndex(({ model }) => model.id === localStorage[place]));
  notebook.activeCellChanged.connect((_, cell) => {
    localStorage[place] = cell?.model.id;
    fitSoon();
  });
  focus();
}

function activate(app) {
  const started = new WeakSet();
  const start = async (panel = app.shell.currentWidget) => {
    if (!panel?.hasClass("jp-NotebookPanel") || started.has(panel)) return;
    started.add(panel);
    await Promise.all([panel.context.ready, panel.revealed]);
    lecture(app, panel);
  };
  app.shell.currentChanged.connect(() => start());
  start();
}

// All that JupyterLab asks of a prebuilt extension.
const plugin = { id: "cardlab-slides:plugin", autoStart: true, activate };
(window._JUPYTERLAB ??= {})["cardlab-slides"] = { init() {}, get: async () => () => plugin };
