// Ends each notebook with a link to the next, in the order of the front page.

import { app } from "./drive.js";

const front = new URL("../../index.html", import.meta.url);

// `leave` goes to the front page, and `open` to a notebook in place of the one that has ended.
export async function linkOnward(leave, open) {
  const page = new DOMParser().parseFromString(await (await fetch(front)).text(), "text/html");
  const order = [...page.querySelectorAll("[data-notebook]")].map((item) => item.dataset);

  async function addLink(panel) {
    const place = order.findIndex(({ notebook }) => notebook === panel?.context?.path);
    if (place < 0) return;
    await panel.revealed;
    if (panel.isDisposed || panel.node.querySelector(".course-onward")) return;
    const next = order[place + 1];
    const link = document.createElement("a");
    link.className = "course-onward";
    link.href = next ? `index.html?${new URLSearchParams({ path: next.notebook })}` : front;
    link.textContent = next ? `Next: ${next.title} →` : "This is the end. Back to the course →";
    link.onclick = (click) => {
      if (click.ctrlKey || click.metaKey || click.shiftKey) return;
      click.preventDefault();
      return next ? open(next.notebook, panel) : leave();
    };
    panel.node.querySelector(".jp-Notebook-footer").before(link);
  }
  app.shell.currentChanged.connect(() => addLink(app.shell.currentWidget));
  addLink(app.shell.currentWidget);
}
