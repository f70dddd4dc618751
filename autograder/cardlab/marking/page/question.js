// The screen for one question and one answer.

import { offerComments } from "./comments.js";
import { editItems } from "./items.js";
import {
  $,
  app,
  ask,
  counted,
  fill,
  kbd,
  keyButton,
  make,
  nameOf,
  notice,
  points,
  run,
  say,
  showScreen,
  historyTable,
  undoable,
} from "./shell.js";

let view; // as the server sent it
let draft; // {chosen, score, comment, alone}: the mark before it is saved
let trail = []; // the students that were saved or skipped, for going back

const draftKey = () =>
  JSON.stringify([app.lab, view.question.id, view.answer.student, view.answer.key]);

export async function openQuestion(question, student = "", move = "here") {
  const left = view?.answer && draftKey() in localStorage && view.answer.student;
  view = await ask("view", { question, student, move });
  if (left && left !== view.answer?.student)
    say(`Your mark for ${nameOf(left)} is not saved yet.`, "warning");
  if (question !== app.tab) trail = [];
  app.tab = question;
  const { marked, answers, answer } = view;
  Object.assign(app.questions.find(({ id }) => id === question) ?? {}, { marked, answers });
  document.activeElement.blur();
  if (!answer) return finished.draw();
  draft = JSON.parse(localStorage[draftKey()] ?? "null") ?? drafted(answer.twin ?? answer.given);
  for (const [selector, html] of [
    ["#asked div", "asked"],
    ["#notes", "notes"],
    ["#model div", "modelAnswer"],
  ]) {
    if ($(selector).innerHTML !== view.question[html]) $(selector).innerHTML = view.question[html];
  }
  screen.draw();
  $("#marking section").scrollTop = 0;
  await showCode();
}

function drafted({ score, comment, chosen }) {
  const known = chosen.filter(([key]) => view.question.items.some((item) => item.key === key));
  return {
    chosen: Object.fromEntries(known),
    score: score === null ? "" : points(score),
    comment,
    alone: false,
  };
}

/** Change the draft. It is kept in the browser until it is saved, so that nothing can lose it. */
function change(parts) {
  Object.assign(draft, parts);
  localStorage[draftKey()] = JSON.stringify(draft);
  drawMark();
}

function itemsTotal(chosen) {
  const worth = (item) => Number(points(item.points * (chosen[item.key] ?? 0)));
  return within(view.question.items.reduce((sum, item) => sum + worth(item), 0));
}

const within = (score) => Math.min(Math.max(score, 0), view.question.maximum);
const choose = (chosen) => change({ chosen, score: points(itemsTotal(chosen)) });
const nudge = (step) =>
  change({ score: points(within((Number(draft.score.replace(",", ".")) || 0) + step)) });

function toggle(index, share) {
  const item = view.question.items[index];
  if (!item) return;
  const { [item.key]: had, ...others } = draft.chosen;
  choose(had === share ? others : { ...others, [item.key]: share });
  $("#items").children[index].scrollIntoView({ block: "nearest" });
}

function digit(number, share) {
  if (view.question.items.length) return number ? toggle(number - 1, share) : choose({});
  change({ score: String(number) });
  $("#score").focus();
}

function fullMarks() {
  const earning = view.question.items.filter((item) => item.points > 0);
  if (earning.length) choose(Object.fromEntries(earning.map((item) => [item.key, 1])));
  else change({ score: points(view.question.maximum) });
}

function drawMark() {
  const { question, answer } = view;
  const rows = question.items.map((item, index) => {
    const share = draft.chosen[item.key];
    return make(
      "button",
      {
        className: "row",
        role: "checkbox",
        tabIndex: -1,
        ariaChecked: { 1: "true", 0.5: "mixed" }[share] ?? "false",
        onclick: (event) => toggle(index, event.shiftKey ? 0.5 : 1),
      },
      kbd(String(index + 1)),
      make("span", { innerHTML: item.html, title: `Students read: ${item.words || "its number"}` }),
      make(
        "b",
        {},
        `${{ 1: "✓ ", 0.5: "½ " }[share] ?? ""}${share === 0.5 ? "of " : ""}${points(item.points)}`,
      ),
    );
  });
  const unworded = question.items.some((item) => !item.words);
  fill("#items", [
    ...rows,
    view.outdated &&
      notice(
        `The guide has changed since ${counted(view.outdated, "mark")} used it. `,
        keyButton("e", "Rescore"),
      ),
    unworded &&
      notice(
        "For items without words for students, feedback gives only the number. ",
        keyButton("e", "Word them"),
      ),
  ]);
  if ($("#score").value !== draft.score) $("#score").value = draft.score;
  if ($("#comment").value !== draft.comment) $("#comment").value = draft.comment;
  const others = answer.seen.length - 1;
  const same = `${counted(others, "identical answer")} ${draft.alone ? "will be left" : "will get this mark too"} `;
  fill("#twins", others ? [same, kbd("I")] : []);
}

function notices() {
  const { given, marker, twin, takenBy, extraCredit, automatic } = view.answer;
  const settled = (text) => make("p", { className: "notice settled" }, text);
  return [
    given.score !== null &&
      given.waiting &&
      notice(`${marker}, but the answer or its maximum has changed since.`),
    given.score !== null && !given.waiting && settled(`${marker}.`),
    given.score === null &&
      !given.waiting &&
      settled(`It has ${points(automatic)} without marking.`),
    twin && notice(`An identical answer was given ${points(twin.score)}. That mark is filled in.`),
    takenBy && notice(`${takenBy} has this answer open too.`),
    extraCredit && notice(`It also has ${points(extraCredit)} of extra credit, from Formgrader.`),
    draftKey() in localStorage &&
      notice("Your changes to this mark are not saved yet. ", keyButton("x", "Drop them")),
  ];
}

async function showCode() {
  fill("#design div", []);
  if (!$("#design").open) return;
  const { code } = await ask("code", { student: view.answer.student });
  const cell = ({ notebook, label, html }) =>
    make(
      "div",
      { className: "cell" },
      make("small", {}, `${notebook}: ${label}`),
      make("div", { innerHTML: html }),
    );
  fill("#design div", code.length ? code.map(cell) : ["They wrote no code."]);
}

async function save() {
  const { question, answer } = view;
  const seen = Object.fromEntries(draft.alone ? answer.seen.slice(0, 1) : answer.seen);
  try {
    const { chosen, score, comment } = draft;
    undoable.add(
      (
        await ask("save", {
          question: question.id,
          rubric: question.rubric,
          seen,
          chosen,
          score,
          comment,
        })
      ).batch,
    );
  } catch (error) {
    change({});
    if (error.status === 409) {
      document.activeElement.blur();
      error.choices = [
        keyButton("x", "Drop my mark"),
        keyButton("r", "Look again, with my mark filled in"),
      ];
    } else {
      error.choices = [keyButton("Enter", "Try again", "↵")];
    }
    error.message = `Not saved. ${error.message}`;
    throw error;
  }
  localStorage.removeItem(draftKey());
  const others = Object.keys(seen).length - 1;
  say(
    `Saved ${draft.score} for ${nameOf(answer.student)}${others ? ` and ${counted(others, "other")}` : ""}.`,
  );
  await move("unmarked");
}

function move(how) {
  const student = view.answer?.student;
  if (how === "previous" && trail.length) return openQuestion(view.question.id, trail.pop());
  if (how === "unmarked") trail.push(student);
  return openQuestion(view.question.id, student, how);
}

/** Show what the gradebook holds now, and keep the draft, counted by today's items. */
async function lookAgain() {
  const mine = draft;
  const adjustment = Number(mine.score) - itemsTotal(mine.chosen);
  const isDraft = draftKey() in localStorage;
  localStorage.removeItem(draftKey());
  await move("here");
  if (!isDraft || !view.answer) return;
  const { chosen } = drafted({ ...mine, chosen: Object.entries(mine.chosen) });
  const byItems = Object.keys(chosen).length && !Number.isNaN(adjustment);
  change({
    ...mine,
    chosen,
    score: byItems ? points(within(itemsTotal(chosen) + adjustment)) : mine.score,
  });
  screen.draw();
}

const flip = (selector) => void ($(selector).open = !$(selector).open);
const browse = { ArrowRight: () => move("next"), ArrowLeft: () => move("previous") };

const screen = {
  student: () => view.answer.student,
  digit,
  keys: {
    ...browse,
    Enter: save,
    a: fullMarks,
    "+": () => nudge(0.5),
    "=": () => nudge(0.5),
    "-": () => nudge(-0.5),
    s: () => (void $("#score").focus(), $("#score").select()),
    c: () => $("#comment").focus(),
    i: () => change({ alone: !draft.alone }),
    k: () => move("unmarked"),
    e: () => void (view.question.items.length && editItems(view.question, lookAgain)),
    r: lookAgain,
    x: () => (localStorage.removeItem(draftKey()), move("here")),
    q: () => flip("#asked"),
    m: () => flip("#model"),
    h: () => flip("#past"),
    d: async () => {
      flip("#design");
      await showCode();
    },
  },
  draw() {
    const { question, answer } = view;
    const toggling = question.items.length
      ? [
          ["", "item", `1–${Math.min(9, question.items.length)}`],
          ["", "half", "⇧1"],
        ]
      : [["", "score", "0–9"]];
    showScreen("marking", screen, [
      ...toggling,
      ["a", "all"],
      ["0", "none"],
      ["c", "comment"],
      ["ArrowLeft", "back", "←"],
      ["k", "skip"],
    ]);
    $("#student").textContent = nameOf(answer.student);
    $("#answer").textContent = answer.text;
    $("#answer").classList.toggle("code", question.isCode);
    $("#answer").hidden = question.isTask;
    $("#model").hidden = !question.modelAnswer;
    $("#out-of span").textContent = points(question.maximum);
    fill("#notices", notices());
    fill("#past div", [historyTable(answer.history)]);
    drawMark();
  },
};

const finished = {
  keys: { ...browse, Enter: () => app.nextQueue() },
  draw() {
    showScreen("done", finished, [
      ["Enter", "next queue", "↵"],
      ["ArrowRight", "look through them", "→"],
    ]);
    $("#done h1").textContent = `✓ ${view.question.id} is marked`;
    $("#done p").textContent = `All ${view.answers} answers have a mark. ${app.whatIsLeft()}`;
  },
};

$("#score").oninput = (event) => change({ score: event.target.value });
$("#comment").oninput = (event) => change({ comment: event.target.value });
$("#design summary").onclick = (event) => (event.preventDefault(), run(screen.keys.d));
offerComments(
  () => view.comments,
  (comment) => change({ comment }),
);
