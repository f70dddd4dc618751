// The buttons and keys of a player. It is put on one line, so a comment needs a line of its own.
(async root => {
  const bytes = Uint8Array.from(atob(root.dataset.frames), letter => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const frames = await new Response(text).json(), last = frames.length - 1;
  const add = (parent, tag, style, more) => {
    const element = Object.assign(parent.appendChild(document.createElement(tag)), more);
    element.style.cssText = style;
    return element;
  };
  root.replaceChildren();
  Object.assign(root, {tabIndex: 0, role: "group", ariaLabel: "Watch it run"});
  const bar = add(root, "div", "display:flex;flex-wrap:wrap;gap:8px;align-items:center");
  const look = "font:inherit;font-size:16px;padding:3px 12px;border:1px solid #888;"
    + "border-radius:6px;background:#8882;color:inherit;cursor:pointer";
  const button = (textContent, to) => add(bar, "button", look, {textContent, onclick: () => go(to())});
  const backs = [button("Start", () => 0), button("← Back", () => now - 1)];
  const nexts = [button("Next →", () => now + 1), button("End", () => last)];
  const slider = add(bar, "input", "flex:0 1 240px", {type: "range", max: last, ariaLabel: "Step"});
  const count = add(bar, "span", "font-size:15px");
  const words = add(root, "div", "font-size:17px;margin:6px 0;overflow-wrap:anywhere", {role: "status"});
  const stage = add(root, "div", "max-height:min(480px,62vh / var(--zoom,1));overflow:auto");
  let now = 0;
  const go = to => {
    slider.value = now = Math.max(0, Math.min(last, to));
    // The player never shrinks, so that the page does not jump.
    stage.style.minHeight = stage.offsetHeight + "px";
    [words.textContent, stage.innerHTML] = frames[now];
    count.textContent = "step " + (now + 1) + " of " + (last + 1);
    backs.forEach(one => one.style.opacity = now ? 1 : 0.4);
    nexts.forEach(one => one.style.opacity = now === last ? 0.4 : 1);
  };
  slider.oninput = () => go(Number(slider.value));
  root.cardkitKey = key => {
    const to = {ArrowLeft: now - 1, PageUp: now - 1, ArrowRight: now + 1, PageDown: now + 1, Home: 0, End: last}[key];
    const before = now;
    if (to !== undefined) go(to);
    // Past either end, a clicker's key goes on to the slides.
    return key.startsWith("Page") ? now !== before : to !== undefined;
  };
  go(Number(root.dataset.start));
  const fold = root.closest(".cardkit-watch");
  fold?.addEventListener("toggle", () => fold.open && fold.scrollIntoView({block: "nearest"}));
  // JupyterLab takes keys at the document, so one listener for all players catches them first.
  window.cardkitKeys ??= addEventListener("keydown", event => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const slide = event.key.startsWith("Page") && document.querySelector(".jp-Deck .jp-Cell.jp-mod-active");
    const onSlide = slide ? [slide, slide.previousElementSibling] : [];
    const player = event.target.closest?.(".cardkit-player")
      ?? event.target.closest?.(".cardkit-watch[open]")?.querySelector(".cardkit-player")
      ?? onSlide.map(cell => cell?.querySelector(".cardkit-player")).find(one => one?.checkVisibility());
    if (player?.cardkitKey?.(event.key)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (["Enter", " "].includes(event.key) && event.target.matches(".cardkit-player button")) {
      event.stopPropagation();
    }
  }, true) ?? true;
})(document.currentScript.parentElement)
