// Starts the page, and turns keys and clicks into actions.

import { openHandIn } from "./handin.js";
import { openQuestion } from "./question.js";
import {
  $,
  app,
  ask,
  counted,
  dialog,
  kbd,
  make,
  nameOf,
  run,
  say,
  typedAhead,
  undoable,
} from "./shell.js";

const HELP = [
  ["1–9", "Give or take an item; without items, type the score"],
  ["Shift 1–9", "Half of that item"],
  ["A", "All items"],
  ["0", "No points"],
  ["+ −", "Half a point more or less"],
  ["S", "Type a score"],
  ["C", "Comment; ↓ takes an earlier one, Shift+Enter starts a line"],
  ["Enter", "Save, and show the next unmarked answer"],
  ["K", "Skip to the next unmarked answer"],
  ["← →", "Back, or on to the next answer, marked or not"],
  ["U", "Undo"],
  ["X", "Drop what is not saved"],
  ["R", "Look again, for others' changes"],
  ["I", "Mark this student alone, not the identical answers"],
  ["E", "Change the items' points and words"],
  ["Q M D H", "The question, the model answer, their code, the history"],
  ["V", "The answer as it was typed"],
  ["T", "Their whole hand-in, and back"],
  ["P", "In a hand-in: accept its points, or take that back"],
  ["/", "Find a student"],
  ["[ ]", "The previous or next queue"],
  ["N", "Hide or show names"],
  ["Space", "Scroll"],
  ["Esc", "Leave a text box"],
];

async function overview() {
  const reply = await ask("overview");
  app.questions = reply.questions;
  app.students = new Map(reply.students.map(([id, name], index) => [id, [index + 1, name]]));
  return reply;
}

const unmarked = ({ marked, answers }) => answers - marked;

async function openTab(id) {
  await overview();
  app.back = null;
  await (id ? openQuestion(id) : openHandIn());
}

function stepTab(by) {
  const tabs = [...app.questions.map(({ id }) => id), ""];
  return openTab(tabs.at((tabs.indexOf(app.tab) + by) % tabs.length));
}

app.nextQueue = () => openTab(app.questions.find(unmarked)?.id ?? "");

app.whatIsLeft = () => {
  const left = app.questions.reduce((sum, question) => sum + unmarked(question), 0);
  if (left) return `Press Enter for the ${counted(left, "answer")} still to mark.`;
  if (app.attention.length)
    return `Press Enter for the ${counted(app.attention.length, "hand-in")} in need of attention.`;
  return `Everything is marked. Next: cardlab export ${app.lab} -o grades.csv`;
};

async function undo() {
  const batches = undoable.read();
  if (!batches.length) return say("There is nothing to undo.");
  const undone = await ask("undo", { batch: batches.pop() }).catch((error) => {
    if (error.status) undoable.write(batches); // one that is refused must not block the rest
    throw error;
  });
  undoable.write(batches);
  const isWritten = app.questions.some(({ id }) => id === undone.question);
  await (isWritten ? openQuestion(undone.question, undone.student) : openHandIn(undone.student));
  const told = {
    accept: `${nameOf(undone.student)} is no longer accepted`,
    correction: "the correction is taken back",
    rubric: `the items and ${counted(undone.marks, "mark")} put back`,
    mark: `${counted(undone.marks, "mark")} put back`,
  };
  say(`Undone: ${told[undone.kind]}.`);
}

function find() {
  const names = new Map([...app.students.keys()].map((id) => [nameOf(id), id]));
  const field = make("input", { ariaLabel: "Name or id", autocomplete: "off" });
  const matches = make("p", { className: "soft" });
  const found = () => {
    const wanted = field.value.trim().toLowerCase();
    const some = [...names.keys()].filter((name) => name.toLowerCase().includes(wanted));
    const exact = some.filter((name) =>
      [name, names.get(name), name.split(" ").at(-1)].some((text) => text.toLowerCase() === wanted),
    );
    return exact.length === 1 ? exact : some;
  };
  field.oninput = () => (matches.textContent = found().slice(0, 8).join(" · "));
  const check = () =>
    found().length === 1 ? "" : `That fits ${counted(found().length, "student")}.`;
  const open = async () => {
    const student = names.get(found()[0]);
    await (app.tab ? openQuestion(app.tab, student) : openHandIn(student));
    if (app.tab && app.screen.student?.() !== student) await openHandIn(student); // no answer was read
  };
  dialog("Find a student", [field, matches], "Show", check, open);
}

const EVERYWHERE = {
  u: undo,
  "/": find,
  "[": () => stepTab(-1),
  "]": () => stepTab(1),
  async t() {
    if (!app.screen.student) return app.back?.();
    const [question, student] = [app.tab, app.screen.student()];
    await openHandIn(student);
    app.back = () => ((app.back = null), openQuestion(question, student));
    app.screen.draw();
  },
  Escape: () => (app.screen.student ? undefined : app.back?.()),
  n() {
    app.hideNames = !app.hideNames;
    sessionStorage.hideNames = app.hideNames;
    say("");
    app.screen.draw();
  },
  "?": () =>
    void dialog("Keys", [
      make(
        "div",
        { className: "keys" },
        ...HELP.map(([key, text]) => make("p", {}, kbd(key), ` ${text}`)),
      ),
    ]),
};

/** What a key does now, if anything. Digits go by their place, whatever the keyboard's language. */
function actionFor({ key, code = "", shiftKey }) {
  const field = document.activeElement;
  if ($("dialog").open || !app.screen) return null;
  if (field.matches("input, textarea")) {
    if (key === "Escape" || (key === "Enter" && field.id === "who")) return () => field.blur();
    return key === "Enter" && !shiftKey ? app.screen.keys.Enter : null;
  }
  if (key === "Enter" && field.matches("button:focus-visible, summary:focus-visible")) return null;
  const name = key.length === 1 ? key.toLowerCase() : key;
  const action = app.screen.keys[name] ?? EVERYWHERE[name];
  const number = (code.match(/^Digit(\d)$/) ?? key.match(/^(\d)$/))?.[1];
  const isDigit = number && app.screen.digit && !(shiftKey && action);
  return isDigit ? () => app.screen.digit(Number(number), shiftKey ? 0.5 : 1) : action;
}

function press(event) {
  if (typedAhead.keys) {
    typedAhead.keys.push(event);
    return true;
  }
  const action = actionFor(event);
  if (action) run(action);
  return Boolean(action);
}

typedAhead.replay = (event) => {
  if (!press(event) && event.key.length === 1) document.execCommand("insertText", false, event.key);
};

document.addEventListener("keydown", (event) => {
  const isShortcut =
    (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.isComposing || isShortcut || /^F\d/.test(event.key)) return;
  // A key that is held down must not save answer after answer.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (press(event)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-key], [data-tab], summary");
  if (!button || typedAhead.keys) return;
  const { key, tab } = button.dataset;
  document.activeElement.blur(); // so that Enter still saves
  if (key) press({ key });
  else if (tab !== undefined) run(() => openTab(tab));
});

$("#who").onchange = (event) => (sessionStorage.who = event.target.value);

run(async () => {
  const { lab, who, hideNames } = await overview();
  history.replaceState(null, "", location.pathname); // without the token
  document.title = `Marking ${lab}`;
  app.lab = $("#lab").textContent = lab;
  app.hideNames = JSON.parse(sessionStorage.hideNames ?? hideNames);
  $("#who").value = sessionStorage.who || who;
  await app.nextQueue();
});
