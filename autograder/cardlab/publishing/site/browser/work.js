// The student's work: the files in the browser's storage, into a zip and back.

import { storage, store } from "./drive.js";
import { python } from "./python.js";

const visible = (files) => files.filter(({ path }) => !/(^|\/)(\.|__pycache__)/.test(path)).length;

// Python's zipfile is already on the site, so no second zip library is needed.
const zipper = python("work_zip.py");

// Every file that the student has saved, by path.
async function savedFiles() {
  const files = new Map();
  await storage.iterate(({ type, format, content }, path) => {
    if (type !== "directory") files.set(path, { path, format, content });
  });
  return files;
}

// All the work as a zip's address, and the number of files in it that the student can see.
export async function packWork(unsaved) {
  const files = await savedFiles();
  for (const file of unsaved) files.set(file.path, file);
  const packed = (await zipper("pack"))(JSON.stringify([...files.values()]));
  const zip = await (await fetch(`data:application/zip;base64,${packed}`)).blob();
  return { url: URL.createObjectURL(zip), count: visible([...files.values()]) };
}

// Put a zip's files in their places. Other work that lay there is first copied to the folder `aside`.
export async function unpackWork(zip, aside) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(zip));
  const unpacked = (await zipper("unpack"))(reader.result.split(",")[1] ?? "");
  const { files: incoming, problem } = JSON.parse(unpacked);
  if (problem) throw new Error(`${problem} Nothing was changed.`);
  const [combine, saved] = [await zipper("combine"), await savedFiles()];
  const { files, displaced } = JSON.parse(combine(JSON.stringify(incoming), JSON.stringify([...saved.values()])));
  for (const file of displaced) await store({ ...file, path: `${aside}/${file.path}` });
  for (const file of files) await store(file);
  return { count: visible(files), displaced: visible(displaced) };
}
