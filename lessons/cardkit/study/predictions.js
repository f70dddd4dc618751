// Asks for a prediction before a cell's output shows, and before the fold-out that explains it opens.
// `folds` maps the first letters of a fold-out to its prediction; `asking` is this cell's, if any.
(script, folds, asking) => {
  const KEY_LENGTH = 60;
  const kit = (window.cardkitPredictions ??= start());
  Object.assign(kit.folds, folds);
  if (!asking) return script.parentElement.classList.add("cardkit-nothing");
  const box = kit.box(asking, "Show the output");
  script.after(box);
  // Only for the cell that was just run: not on "Run All", nor when the notebook is opened.
  setTimeout(() => {
    const cell = box.closest(".jp-Cell");
    const justRun = [cell, cell?.nextElementSibling].some((near) => near?.matches(".jp-mod-active"));
    if (justRun && !document.activeElement.closest(".cardkit-guess")) box.querySelector("textarea")?.focus();
  }, 200);

  function start() {
    const folds = {};
    const saved = (name) => localStorage.getItem(`cardkit-guess:${name}`);
    const boxes = (name) => [...document.querySelectorAll(".cardkit-guess")].filter((b) => b.dataset.name === name);

    function draw(box) {
      const guess = saved(box.dataset.name);
      box.classList.toggle("cardkit-asking", !guess);
      box.innerHTML = guess
        ? `<span>You predicted:</span> <b></b> <button name="again">Predict again</button>`
        : `<label>What do you predict? A guess is fine.<textarea required rows="2" spellcheck="false"></textarea></label>
           <button>${box.dataset.action}</button> <small>or press Shift+Enter</small>`;
      if (guess) box.querySelector("b").textContent = guess;
    }

    function box(name, action, then) {
      const form = Object.assign(document.createElement("form"), { className: "cardkit-guess" });
      Object.assign(form.dataset, { name, action });
      form.onsubmit = (event) => {
        event.preventDefault();
        const field = form.querySelector("textarea");
        if (field && !field.value.trim()) return (field.value = ""), form.reportValidity();
        localStorage.setItem(`cardkit-guess:${name}`, field?.value.trim() ?? "");
        boxes(name).forEach(draw);
        if (!field) form.querySelector("textarea").focus();
        else if (then) then();
        else {
          const next = form.closest(".jp-Cell")?.nextElementSibling;
          (next?.querySelector("summary") ?? next ?? form.querySelector("button")).focus({ preventScroll: true });
          form.closest(".jp-OutputArea")?.scrollIntoView({ block: "nearest" });
          next?.querySelector("summary")?.scrollIntoView({ block: "nearest" });
        }
      };
      draw(form);
      return form;
    }

    // Enter and Space on a fold-out arrive here as clicks too.
    addEventListener("click", (event) => {
      const fold = event.target.closest(".jp-MarkdownCell summary")?.parentElement;
      const name = fold && folds[fold.textContent.replace(/[^a-zA-Z0-9]/g, "").slice(0, KEY_LENGTH)];
      if (!name || fold.open || saved(name)) return;
      event.preventDefault();
      if (!fold.previousElementSibling?.matches(".cardkit-guess")) {
        fold.before(box(name, "Show the answer", () => ((fold.open = true), fold.firstElementChild.focus())));
      }
      fold.previousElementSibling.querySelector("textarea").focus();
    }, true);

    // Jupyter would take these keys for its own commands.
    addEventListener("keydown", (event) => {
      const form = event.target.closest?.(".cardkit-guess"), plain = !(event.shiftKey || event.ctrlKey || event.metaKey);
      if (plain && event.key === "Enter" && event.target.matches(".jp-MarkdownCell summary")) event.stopPropagation();
      if (!form || event.key === "Escape" || ((event.ctrlKey || event.metaKey) && event.key !== "Enter")) return;
      event.stopPropagation();
      if (event.key === "Enter" && !plain) {
        event.preventDefault();
        if (form.matches(".cardkit-asking")) form.requestSubmit();
      }
    }, true);
    // A double click in a text cell would open its editor.
    addEventListener("dblclick", (event) => event.target.closest(".cardkit-guess") && event.stopPropagation(), true);

    // An error, or a question from input(), shows at once.
    document.head.insertAdjacentHTML("beforeend", `<style>
      .jp-OutputArea-child:has(.cardkit-nothing),
      .jp-OutputArea:not(:has([data-mime-type$="error"], [data-mime-type$="stderr"], .jp-Stdin))
        > .jp-OutputArea-child:has(.cardkit-asking) ~ .jp-OutputArea-child { display: none; }
      .cardkit-guess { display: flex; flex-wrap: wrap; align-items: baseline; gap: 6px 10px; max-width: 46em;
        margin: 4px 0; padding: 6px 12px; border-left: 4px solid #3584e4; background: #3584e41a; }
      .cardkit-guess label { flex: 1 0 100%; font-weight: 600; }
      .cardkit-guess b { flex: 1; white-space: pre-wrap; overflow-wrap: anywhere; }
      .cardkit-guess textarea { display: block; box-sizing: border-box; width: 100%; margin-top: 4px; padding: 6px;
        font: 1.05em ui-monospace, monospace; color: inherit; background: var(--jp-layout-color0);
        border: 1px solid #888; border-radius: 6px; }
      .cardkit-guess button { padding: 3px 10px; font: inherit; color: inherit; background: #8882;
        border: 1px solid #888a; border-radius: 7px; cursor: pointer; }
      .cardkit-asking button { padding: 5px 12px; font-weight: 600; color: #fff; background: #1a5fb4; }
      .cardkit-guess :focus-visible { outline: 3px solid #e08a00; outline-offset: 1px; }
    </style>`);
    return { folds, box };
  }
}
