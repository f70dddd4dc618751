// The student's work: the files in the browser's storage, as against those that the site publishes.

const address = (path) => new URL(path, import.meta.url).href;
const folderOf = (path) => path.split("/").slice(0, -1).join("/");

// Python's zipfile is already on the site, so no second zip library is needed.
let python;
async function zipper(name) {
  python ??= (async () => {
    const { loadPyodide } = await import(address("../pyodide/pyodide.mjs"));
    const pyodide = await loadPyodide();
    pyodide.runPython(await (await fetch(address("work_zip.py"))).text());
    return pyodide;
  })().catch((error) => {
    python = undefined;
    throw error;
  });
  return (await python).globals.get(name);
}

// Every file that the student has saved, with its content.
async function savedFiles(contents, folder = "") {
  const index = [...folder.split("/").filter(Boolean), "all.json"].map(encodeURIComponent).join("/");
  const published = await fetch(address(`../api/contents/${index}`))
    .then((answer) => answer.json())
    .catch(() => ({ content: [] }));
  const isPublished = (item) =>
    published.content.some((other) => other.name === item.name && other.last_modified === item.last_modified);
  const files = [];
  for (const item of (await contents.get(folder, { content: true })).content) {
    if (item.name.startsWith(".")) continue;
    if (item.type === "directory") files.push(...(await savedFiles(contents, item.path)));
    else if (!isPublished(item)) files.push(await contents.get(item.path, { content: true }));
  }
  return files;
}

// Store a file's folders too. They then stay in view even if the site stops publishing that lab.
export async function keepFolders(contents, path) {
  const folder = folderOf(path);
  if (!folder) return;
  await keepFolders(contents, folder);
  await contents.save(folder, { type: "directory", format: "json" });
}

async function store(contents, { path, format, content }) {
  await keepFolders(contents, path);
  await contents.save(path, { type: "file", format, content });
}

// All the work as a zip's address, and the number of files in it.
export async function packWork(contents) {
  const files = await savedFiles(contents);
  const packed = (await zipper("pack"))(JSON.stringify(files));
  const zip = await (await fetch(`data:application/zip;base64,${packed}`)).blob();
  return { url: URL.createObjectURL(zip), count: files.length };
}

// Put a zip's files in their places. Other work that lay there is first copied to the folder `aside`.
export async function unpackWork(contents, zip, aside) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(zip));
  const { files, problem } = JSON.parse((await zipper("unpack"))(reader.result.split(",")[1] ?? ""));
  if (problem) throw new Error(`${problem} Nothing was changed.`);
  const incoming = new Map(files.map((file) => [file.path, JSON.stringify(file.content)]));
  const displaced = (await savedFiles(contents)).filter(
    ({ path, content }) => incoming.has(path) && incoming.get(path) !== JSON.stringify(content),
  );
  for (const file of displaced) await store(contents, { ...file, path: `${aside}/${file.path}` });
  for (const file of files) await store(contents, file);
  return { paths: [...incoming.keys()], displaced: displaced.length };
}
