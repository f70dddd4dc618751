// Brings the student's stored notebooks up to those that the site publishes now.

import { app, contents, now, storage, store } from "./drive.js";
import { python } from "./python.js";
import { inTurn, saveAll, tellOtherTabs } from "./saving.js";
import { say } from "./status.js";

const merger = python("site_update.py", true);
const versionOf = (notebook) => notebook?.metadata?.cardlab?.version;
const element = (name, textContent) => Object.assign(document.createElement(name), { textContent });

async function fetchNewest(path) {
  const answer = await fetch(new URL(path, import.meta.url), { cache: "no-cache" });
  return answer.ok ? answer.json() : Promise.reject(new Error(answer.statusText));
}

let versions = {}; // as published, by path
let atFirst; // as they were when this page was loaded
const failed = new Set();

async function isOld(path) {
  const stored = versions[path] && !failed.has(path) && (await storage.getItem(path));
  return Boolean(stored?.content?.cells) && versionOf(stored.content) !== versions[path];
}

// The published notebooks of which the student has another version. Without a network, none.
async function newer() {
  const found = new Map();
  try {
    versions = await fetchNewest("versions.json");
    atFirst ??= JSON.stringify(versions);
    for (const path of Object.keys(versions)) {
      if (!(await isOld(path))) continue;
      const notebook = await fetchNewest(`../files/${path.split("/").map(encodeURIComponent).join("/")}`);
      if (versionOf(notebook) === versions[path]) found.set(path, notebook); // or it is being published
    }
  } catch {
    versions = {};
  }
  return found;
}

// Returns what has changed, for the student.
async function updateOne(path, notebook, merge, copies) {
  const stored = await storage.getItem(path);
  if (!stored || versionOf(stored.content) === versionOf(notebook)) return ""; // another tab was quicker
  const { content, changes } = JSON.parse(merge(JSON.stringify(stored.content), JSON.stringify(notebook)));
  await store({ ...stored, path: `${copies}/${path}` });
  await store({ ...stored, content });
  tellOtherTabs(path);
  return changes && `${path}\n${changes.replace(/^/gm, "    ")}`;
}

async function check() {
  const found = await newer();
  if (!found.size) return;
  // While this is shown, no key reaches a notebook that is about to be loaded again.
  const dialog = Object.assign(element("dialog"), { id: "course-update" });
  dialog.append(element("h2", "Updating your notebooks…"));
  dialog.onkeydown = (key) => key.key === "Escape" && key.preventDefault();
  document.body.append(dialog);
  dialog.showModal();
  const [copies, told] = [`before_update/${now()}`, []];
  // The oldest first, since the front page goes on with the notebook that was saved last.
  const saved = new Map();
  for (const path of found.keys()) saved.set(path, Date.parse((await storage.getItem(path))?.last_modified));
  for (const [path, notebook] of [...found].sort(([a], [b]) => saved.get(a) - saved.get(b))) {
    try {
      const merge = await merger("update");
      await saveAll();
      told.push(await inTurn(() => updateOne(path, notebook, merge, copies)));
    } catch (error) {
      failed.add(path);
      console.error(error);
      say(`${path} has a newer text, but could not be updated. Your work is kept. Reload the page to try again.`, true);
    }
  }
  await saveAll(); // which loads the open notebooks again
  const changes = told.filter(Boolean).join("\n\n");
  if (changes) {
    await store({ path: `${copies}/what_changed.txt`, format: "text", content: changes });
    const button = Object.assign(element("button", "Go on"), { onclick: () => dialog.close() });
    dialog.replaceChildren(
      element("h2", "The course's text has changed"),
      element("p", `Your work is kept. Your notebooks as they were, and this list, are in ${copies}.`),
      element("pre", changes),
      button,
    );
    dialog.onkeydown = null;
    button.focus();
    await new Promise((closed) => (dialog.onclose = closed));
  }
  dialog.remove();
  // A Python that has started here still has the old toolbox.
  if (JSON.stringify(versions) !== atFirst && !(await saveAll()).length) location.reload();
}

export function keepUpToDate() {
  let queue = Promise.resolve();
  const checkSoon = () => (queue = queue.then(check, check));
  app.shell.currentChanged.connect(checkSoon);
  document.addEventListener("visibilitychange", () => document.hidden || checkSoon());
  // A tab that was left open, or a zip that is brought back, may store an old version again.
  contents.fileChanged.connect(async (_, { newValue }) => (await isOld(newValue?.path)) && checkSoon());
  checkSoon();
}
