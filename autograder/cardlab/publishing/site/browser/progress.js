// For the front page: how far the student is in each notebook, and where to go on.

// The notebooks in JupyterLite's storage, by path. A first visit must not create that database.
function storedNotebooks() {
  const opening = indexedDB.open(`JupyterLite Storage - ${new URL("..", import.meta.url).pathname}`);
  return new Promise((found) => {
    opening.onupgradeneeded = () => opening.transaction.abort();
    opening.onerror = () => found(new Map());
    opening.onsuccess = ({ target: { result: database } }) => {
      if (database.objectStoreNames.contains("files")) {
        database.transaction("files").objectStore("files").getAll().onsuccess = ({ target: { result } }) =>
          found(new Map(result.filter((file) => file.content?.cells).map((file) => [file.path, file])));
      }
      database.close();
    };
  });
}

const text = (lines) => [lines ?? ""].flat().join("");

// One true or false for each visible check, as it last ran, and for each written answer.
function steps({ cells }) {
  const outputs = cells.flatMap((cell) => cell.outputs ?? []);
  const underAnswers = Object.assign({}, ...outputs.map((output) => output.metadata?.cardkit?.steps));
  return cells.flatMap(({ cell_type: kind, source, metadata, outputs }) => {
    if (metadata.tags?.includes("practice")) return [];
    if (kind === "markdown") {
      return metadata.nbgrader?.solution ? [Boolean(text(source).replace("YOUR ANSWER HERE", "").trim())] : [];
    }
    const title = text(source).match(/@cardkit\.check\(\s*(["'])(.*?)\1/)?.[2];
    const printed = (outputs ?? []).map((output) => (output.output_type === "error" ? "✗" : text(output.text))).join("");
    const ticked = printed.startsWith("✓") && !/[✗○]/.test(printed);
    return title ? [underAnswers[title] ?? ticked] : [];
  });
}

function badge(item, done, total) {
  const shown = item.querySelector(".progress");
  shown.replaceChildren(!total ? "✓ visited" : done === total ? "✓ done" : `${done} of ${total} done`);
  if (done < total) shown.prepend(Object.assign(document.createElement("progress"), { max: total, value: done }));
}

async function show() {
  const stored = await storedNotebooks();
  const all = [...document.querySelectorAll("[data-notebook]")].map((item) => {
    const file = stored.get(item.dataset.notebook);
    const marks = file ? steps(file.content) : [];
    if (file) badge(item, marks.filter(Boolean).length, marks.length);
    return { item, saved: file?.last_modified ?? "", isDone: Boolean(file) && marks.every(Boolean) };
  });
  const latest = all.reduce((a, b) => (b.saved > a.saved ? b : a), all[0]);
  if (!latest?.saved) return;
  const next = [...all.slice(all.indexOf(latest)), ...all].find(({ isDone }) => !isDone);
  const start = document.getElementById("start");
  start.nextElementSibling?.remove(); // "or just read the first lesson"
  start.href = (next ?? latest).item.querySelector("a[href*='?path=']").href;
  start.textContent = `${!next ? "All done! Back to" : next.saved ? "Continue:" : "Next:"} ${(next ?? latest).item.dataset.title}`;
}

show();
addEventListener("pageshow", ({ persisted }) => persisted && show());
document.addEventListener("visibilitychange", () => document.hidden || show());
