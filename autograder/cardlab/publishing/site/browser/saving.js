// Saves what the student types at once, and keeps it through a closed tab or a second one.

import { app, contents, nameOf, now, refuseIfTaken, storage, store } from "./drive.js";
import { say } from "./status.js";

const WAIT = 1000; // milliseconds from a change to its save
const DRAFT = `unsaved ${new URL("..", import.meta.url).pathname} `; // one host may have several courses
const otherTabs = new BroadcastChannel(DRAFT);

// For each open document: what it held when it was last loaded or saved, and JupyterLab's own methods.
const watched = new Map();

const contentOf = ({ model, contentsModel }) => (contentsModel.format === "json" ? model.toJSON() : model.toString());
// A notebook's own metadata changes whenever Python starts, and is no work of the student's.
const whole = (content) => JSON.stringify(content.cells ?? content);
const typed = (content) => JSON.stringify(content.cells?.map((cell) => [cell.source].flat().join("")) ?? content);

// One job at a time, in all tabs together.
let queue = Promise.resolve();
export function inTurn(job) {
  const alone = () => (navigator.locks ? navigator.locks.request(DRAFT, job) : job());
  return (queue = queue.then(alone, alone));
}

async function setAside(file) {
  const aside = `replaced_${now()}`;
  await store({ ...file, path: `${aside}/${file.path}` });
  say(`${nameOf(file.path)} was changed in two tabs. The earlier version is in the folder ${aside}.`, true);
}

// Save a document if it has changed, or load what another tab has saved.
async function settle(context) {
  const stored = await storage.getItem(context.path);
  const own = watched.get(context);
  if (!own) return;
  const content = contentOf(context);
  if (stored && stored.last_modified !== context.contentsModel.last_modified) {
    if (typed(content) === typed(own.base)) return context.revert();
    if (![own.base, content].map(typed).includes(typed(stored.content))) await setAside(stored);
  } else if (whole(content) === whole(own.base)) {
    context.model.dirty = false;
    return;
  }
  context.lastModifiedCheckMargin = Infinity; // or JupyterLab asks what has just been settled
  await own.save();
  own.base = content;
  if (whole(contentOf(context)) !== whole(content)) own.saveSoon();
  tellOtherTabs(context.path);
}

async function watch(context) {
  await context.ready;
  if (watched.has(context) || context.isDisposed) return;
  const [save, revert, rename] = [context.save, context.revert, context.rename].map((method) => method.bind(context));
  let timer;
  const saveSoon = () => (timer ??= setTimeout(() => ((timer = undefined), context.save()), WAIT));
  const own = { save, saveSoon, base: contentOf(context) };
  watched.set(context, own);
  context.disposed.connect(() => watched.delete(context));
  context.model.contentChanged.connect(saveSoon);
  context.save = () => inTurn(() => settle(context));
  context.revert = () => revert().then(() => void (own.base = contentOf(context)));
  context.rename = (name) =>
    refuseIfTaken(context.path, context.path.replace(/[^/]*$/, () => name)).then(() => rename(name));
  if (context.model.dirty) {
    // It may have been typed in before we came to watch it.
    const { content } = await contents.get(context.path, { content: true });
    if (typed(content) !== typed(own.base)) own.base = content;
    saveSoon();
  }
}

// Returns the names of the documents that could not be saved.
export async function saveAll() {
  const saves = [...watched.keys()].map((context) => context.save().then(() => [], () => [nameOf(context.path)]));
  return (await Promise.all(saves)).flat();
}

// What the open documents hold and the storage does not.
export function unsaved() {
  return [...watched].flatMap(([context, { base }]) => {
    const { format, last_modified: since } = context.contentsModel;
    const content = contentOf(context);
    return typed(content) === typed(base) ? [] : [{ path: context.path, format, content, since }];
  });
}

// A closing page cannot wait for the storage. It leaves drafts in localStorage, which is written at once.
function leaveDrafts() {
  for (const file of unsaved()) {
    const leave = () => localStorage.setItem(DRAFT + crypto.getRandomValues(new Uint32Array(1)), JSON.stringify(file));
    file.left = new Date().toISOString();
    try {
      leave();
    } catch {
      for (const cell of file.content.cells ?? []) if (cell.outputs) cell.outputs = []; // too large
      leave();
    }
  }
}

async function takeDrafts() {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(DRAFT))) {
    const draft = JSON.parse(localStorage.getItem(key));
    const stored = await storage.getItem(draft.path);
    if (!stored || stored.last_modified === draft.since) await store(draft);
    else if (typed(stored.content) !== typed(draft.content)) {
      const isNewer = draft.left > stored.last_modified;
      await setAside(isNewer ? stored : draft);
      if (isNewer) await store(draft);
    }
    localStorage.removeItem(key);
  }
}

export const tellOtherTabs = (path) => otherTabs.postMessage(path);
const catchUp = () => inTurn(takeDrafts).then(saveAll);

export async function keepWorkSafe() {
  const drafts = inTurn(takeDrafts);
  const widgets = () => [...app.shell.widgets("main")].filter((widget) => widget.context);
  const watchAll = () => widgets().forEach(({ context }) => watch(context));
  app.shell.currentChanged.connect(watchAll);
  app.shell.layoutModified.connect(watchAll);
  addEventListener("pagehide", leaveDrafts);
  addEventListener("storage", ({ key, newValue }) => key?.startsWith(DRAFT) && newValue && catchUp());
  document.addEventListener("visibilitychange", catchUp);
  otherTabs.onmessage = () => document.hidden || saveAll();

  await Promise.allSettled([drafts, app.restored]);
  watchAll();
  Promise.all(widgets().map(({ context }) => watch(context))).then(saveAll);
  const { manager } = [...app.shell.widgets("left")].find((widget) => widget.id === "filebrowser").model;
  const rename = manager.rename.bind(manager);
  manager.rename = (from, to) => refuseIfTaken(from, to).then(() => rename(from, to));
}
