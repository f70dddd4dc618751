// What the bar's buttons do, and what the site adds to JupyterLab's own.

import { bar, say } from "./status.js";

// Python reaches files and input() through a service worker, which a forced reload switches off.
const worker = await navigator.serviceWorker?.getRegistration();
if (worker?.active?.state === "activated" && !navigator.serviceWorker.controller && !sessionStorage.reloaded) {
  sessionStorage.reloaded = true;
  location.reload();
} else {
  delete sessionStorage.reloaded;
}

if (!navigator.serviceWorker) {
  say("Python cannot reach your files here. Open the site with https://, and not in a private window.", true);
}

// These wait for JupyterLab.
const [{ app, now }, { keepWorkSafe, saveAll, unsaved }, { packWork, unpackWork }, { linkOnward }, { keepUpToDate }] =
  await Promise.all(["./drive.js", "./saving.js", "./work.js", "./onward.js", "./updates.js"].map((name) => import(name)));
const [home, , download, bring, chooser] = bar.children;
const files = (count) => `${count} file${count === 1 ? "" : "s"}`;
await keepWorkSafe();

async function isSaved() {
  const failed = await saveAll();
  if (failed.length) say(`${failed.join(", ")} could not be saved. Press Download my work to keep it.`, true);
  return !failed.length;
}

async function leave() {
  if (await isSaved()) location.assign(home.href);
}

// Each open notebook has a Python of its own, so the one that has ended is closed.
async function goOn(path, ended) {
  if (!(await isSaved())) return;
  await app.commands.execute("docmanager:open", { path });
  await ended.sessionContext.shutdown();
  await ended.context.save();
  ended.close();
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

home.onclick = (click) => {
  click.preventDefault();
  leave();
};

download.onclick = () =>
  act("Packing your work…", async () => {
    const { url, count } = await packWork(unsaved());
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
    const { count, displaced } = await unpackWork(zip, aside);
    await saveAll(); // which loads the open notebooks again
    return `Brought back ${files(count)}.` + (displaced ? ` What was here before is in ${aside}.` : "");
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

// JupyterLab opens the link's notebook while it brings back last time's, and either may end up in front.
// By now it has taken the path out of the address.
const linked = new URL(performance.getEntriesByType("navigation")[0].name).searchParams.get("path");
if (linked) await app.commands.execute("docmanager:open", { path: linked }).catch(() => say(`There is no ${linked}.`, true));

linkOnward(leave, goOn);
keepUpToDate();
navigator.storage?.persist?.(); // asks the browser not to delete the work when its disk is full
download.disabled = bring.disabled = false;
