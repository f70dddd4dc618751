// The course's bar above JupyterLab, and the habits that keep a student's work safe.

import { keepFolders, packWork, unpackWork } from "./work.js";

// Python reaches files and input() through a service worker, which a forced reload switches off.
const worker = await navigator.serviceWorker?.getRegistration();
if (worker?.active?.state === "activated" && !navigator.serviceWorker.controller && !sessionStorage.reloaded) {
  sessionStorage.reloaded = true;
  location.reload();
} else {
  delete sessionStorage.reloaded;
}

const bar = document.createElement("div");
bar.id = "course-bar";
bar.innerHTML = `
  <a href="../../index.html">← Course</a>
  <span role="status">Your work is saved in this browser only. Download it at the end of each day.</span>
  <button name="download" disabled>Download my work</button>
  <button name="bring" disabled>Bring work back</button>
  <input type="file" accept=".zip" hidden>`;
document.body.append(bar);
const [home, status, download, bring, chooser] = bar.children;

function say(text, isProblem = false) {
  status.textContent = status.title = text;
  bar.classList.toggle("problem", isProblem);
}

if (!navigator.serviceWorker) {
  say("Python cannot reach your files here. Open the site with https://, and not in a private window.", true);
}

while (!window.jupyterapp) await new Promise((wake) => setTimeout(wake, 50));
const app = window.jupyterapp;
await app.restored;
const { contents } = app.serviceManager;
const documents = () => [...app.shell.widgets("main")].map((widget) => widget.context).filter(Boolean);
const files = (count) => `${count} file${count === 1 ? "" : "s"}`;
const now = () => new Date().toLocaleString("sv").replace(" ", "_").replaceAll(":", ""); // 2027-03-02_235900

// One save at a time, whoever asks: two at once look to JupyterLab like a change from elsewhere.
let saving = Promise.resolve();
function queueSaves() {
  for (const context of documents().filter((context) => !Object.hasOwn(context, "save"))) {
    const save = context.save.bind(context);
    context.save = () => (saving = saving.then(save, save));
  }
}
queueSaves();
app.shell.currentChanged.connect(queueSaves);

// The notebook in front is always saved, since what was typed during a save is not marked as new.
function saveAll() {
  const front = app.shell.currentWidget?.sessionContext && app.shell.currentWidget.context;
  const changed = documents().filter((context) => context.model.dirty || context === front);
  return Promise.all(changed.map((context) => context.save()));
}

async function act(waiting, action) {
  download.disabled = bring.disabled = true;
  say(waiting);
  try {
    await saveAll();
    say(await action());
  } catch (error) {
    say(error.message, true);
  }
  download.disabled = bring.disabled = false;
}

home.onclick = async (click) => {
  click.preventDefault();
  await saveAll();
  location.assign(home.href);
};

download.onclick = () =>
  act("Packing your work…", async () => {
    const { url, count } = await packWork(contents);
    if (!count) return "You have no saved work here yet.";
    const name = `my-work_${now()}.zip`;
    Object.assign(document.createElement("a"), { href: url, download: name }).click();
    return `Downloaded ${files(count)} as ${name}. Keep it somewhere safe.`;
  });

bring.onclick = () => chooser.click();
chooser.onchange = () =>
  act("Bringing your work back…", async () => {
    const [zip] = chooser.files;
    chooser.value = "";
    const aside = `replaced_${now()}`;
    const { paths, displaced } = await unpackWork(contents, zip, aside);
    for (const context of documents()) if (paths.includes(context.path)) await context.revert();
    return `Brought back ${files(paths.length)}.` + (displaced ? ` What was here before is in ${aside}.` : "");
  });

contents.fileChanged.connect((_, { newValue }) => {
  if (newValue?.path && newValue.type !== "directory") keepFolders(contents, newValue.path);
});

app.commands.commandExecuted.connect(async (_, { id }) => {
  if (/^(notebook|runmenu):(run|restart)/.test(id)) saveAll();
  // A browser cannot interrupt Python, so ■ offers the restart that does end a loop.
  if (/^(notebook:interrupt-kernel|kernelmenu:interrupt)$/.test(id)) {
    await saveAll();
    if (app.shell.currentWidget?.sessionContext?.session?.kernel?.status === "busy") {
      say("To stop the cell, press Restart. Your code is saved. Afterwards, run the cells again from the top.");
      app.commands.execute("notebook:restart-kernel");
    }
  }
});

navigator.storage?.persist?.(); // asks the browser not to delete the work when its disk is full
download.disabled = bring.disabled = false;
