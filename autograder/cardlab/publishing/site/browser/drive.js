// JupyterLite's storage of files, with its faults corrected. Its version is pinned, since this reaches inside.

import { say } from "./status.js";

export const folderOf = (path) => path.split("/").slice(0, -1).join("/");
export const nameOf = (path) => path.split("/").at(-1);
export const now = () => new Date().toLocaleString("sv").replace(" ", "_").replaceAll(":", ""); // 2027-03-02_235900

while (!window.jupyterapp) await new Promise((wake) => setTimeout(wake, 10));
export const app = window.jupyterapp;
export const { contents } = app.serviceManager;
const drive = contents.defaultDrive;

// The student's own files by path, as against those that the site publishes.
export const storage = await drive.storage;

// Store a file's folders too. They then stay in view even if the site stops publishing that lab.
async function keepFolders(path) {
  const folder = folderOf(path);
  if (!folder || (await storage.getItem(folder))) return;
  await keepFolders(folder);
  await contents.save(folder, { type: "directory", format: "json" });
}
contents.fileChanged.connect((_, { newValue }) => newValue?.path && keepFolders(newValue.path));

export async function store({ path, format, content }) {
  await keepFolders(path);
  await contents.save(path, { type: "file", format, content });
}

// The drive decodes a path as if it were an address, so each % has to be escaped first.
const escaped = (path) => path.replaceAll("%", "%25");
const { get, rename, _getServerContents: getPublished } = drive;
for (const name of ["save", "delete", "getDownloadUrl", "createCheckpoint", "restoreCheckpoint", "deleteCheckpoint"]) {
  const method = drive[name];
  drive[name] = (path, ...rest) => method.call(drive, escaped(path), ...rest);
}
drive.get = (path, options) =>
  get.call(drive, escaped(path), options).catch((missing) => {
    // A picture in a text cell is asked for by its address.
    if (!options?.content || !/%[\dA-F]{2}/i.test(path)) throw missing;
    return get.call(drive, path, options);
  });
drive.rename = (from, to) => {
  const renameChild = (child) => drive.rename(`${from}/${nameOf(child)}`, `${to}/${nameOf(child)}`);
  const _fileChanged = { emit: (change) => drive._fileChanged.emit({ ...change, oldValue: { path: from } }) };
  return rename.call({ __proto__: drive, rename: renameChild, _fileChanged }, escaped(from), to);
};

// It fetches a published file without encoding its name, and does so even if the student has their own.
drive._getServerContents = async (path, options) => {
  const own = options?.content && (await storage.getItem(path));
  if (own && own.type !== "directory") return own;
  const listed = (await drive._getServerDirectory(folderOf(path))).get(nameOf(path));
  if (!listed || listed.type === "directory") return getPublished.call(drive, path, options);
  const address = path.split("/").map(encodeURIComponent).join("/");
  const _getServerDirectory = () => new Map([[nameOf(address), listed]]);
  return getPublished.call({ __proto__: drive, _getServerDirectory }, address, options);
};

// Its rename replaces whatever has the new name. That is right for Python's os.replace, but not for a person.
export async function refuseIfTaken(from, to) {
  if (from !== to && (await storage.getItem(to))) {
    const problem = `You have “${nameOf(to)}” already, so nothing was renamed. Choose another name.`;
    say(problem, true); // not every way of renaming shows its error
    throw new Error(problem);
  }
  say();
}
