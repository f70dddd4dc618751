// The screen for one question and one answer.

import { drawAnswer, flipTyped, notices, showCode } from "./answer.js";
import { offerComments } from "./comments.js";
import { Draft } from "./draft.js";
import { editItems, sumWarning } from "./items.js";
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
import { otherTexts } from "./texts.js";

let view; // as the server sent it
let draft;
let trail = []; // the students that were saved or skipped, for going back
let afterSave; // for an answer that was opened from elsewhere: the way back

/** `then` runs once this answer is saved, in place of the step to the next one. */
export async function openQuestion(question, student = "", move = "here", then = null, carried) {
  const left = view?.answer && draft.isKept && view.answer.student;
  view = await ask("view", { question, student, move });
  afterSave = then;
  if (left && left !== view.answer?.student)
    say(`Your mark for ${nameOf(left)} is not saved yet.`, "warning");
  if (question !== app.tab) trail = [];
  app.tab = question;
  const { marked, answers, answer } = view;
  Object.assign(app.questions.find(({ id }) => id === question) ?? {}, { marked, answers });
  document.activeElement.blur();
  if (!answer) return finished.draw();
  draft = new Draft(view, view.answer.student === student && carried);
  for (const [selector, html] of [
    ["#asked div", "asked"],
    ["#notes", "notes"],
    ["#model div", "modelAnswer"],
  ]) {
    if ($(selector).innerHTML !== view.question[html]) $(selector).innerHTML = view.question[html];
  }
  screen.draw();
  $("#marking section").scrollTop = 0;
  await showCode(view);
}

function change(parts) {
  draft.change(parts);
  drawMark();
}

function nudge(step) {
  draft.nudge(step);
  drawMark();
}

function toggle(index, share) {
  if (!view.question.items[index]) return;
  draft.toggle(view.question.items[index], share);
  drawMark();
  $("#items").children[index].scrollIntoView({ block: "nearest" });
}

function digit(number, share) {
  if (!view.question.items.length) {
    change({ score: String(number) });
    $("#score").focus();
  } else if (number) {
    toggle(number - 1, share);
  } else {
    draft.choose({});
    drawMark();
  }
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
  const warning = sumWarning(
    question.items.map((item) => item.points),
    question.maximum,
  );
  fill("#items", [
    ...rows,
    draft.adjustment &&
      notice(`Adjusted by hand: ${draft.adjustment > 0 ? "+" : ""}${draft.adjustment}`),
    warning && notice(`${warning} `, keyButton("e", "Change them")),
    view.outdated &&
      notice(
        `The guide has changed since ${counted(view.outdated, "mark")} used it. `,
        keyButton("e", "Rescore"),
      ),
    unworded &&
      notice(
        "Some items have no text for students, so feedback shows only their number. ",
        keyButton("e", "Write the text"),
      ),
  ]);
  if ($("#score").value !== draft.score) $("#score").value = draft.score;
  if ($("#comment").value !== draft.comment) $("#comment").value = draft.comment;
  const others = answer.seen.length - 1;
  const same = `${counted(others, "identical answer")} ${draft.alone ? "will be left" : "will get this mark too"} `;
  fill("#twins", others ? [same, kbd("I")] : []);
}

async function save() {
  const { question, answer } = view;
  const { chosen, score, comment } = draft;
  const seen = Object.fromEntries(draft.alone ? answer.seen.slice(0, 1) : answer.seen);
  let batch;
  try {
    const asked = { question: question.id, rubric: question.rubric, seen, chosen, score, comment };
    ({ batch } = await ask("save", asked));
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
  undoable.add(batch);
  draft.drop();
  const others = Object.keys(seen).length - 1;
  const whom = `${nameOf(answer.student)}${others ? ` and ${counted(others, "other")}` : ""}`;
  say(batch ? `Saved ${score} for ${whom}.` : `Nothing changed for ${whom}.`);
  await (afterSave ? afterSave() : move("unmarked"));
}

function move(how) {
  const student = view.answer?.student;
  if (how === "previous" && trail.length) return openQuestion(view.question.id, trail.pop());
  if (how === "unmarked") trail.push(student);
  return openQuestion(view.question.id, student, how);
}

/** Show what the gradebook holds now, and keep the draft, counted by today's items. */
function lookAgain() {
  const carried = localStorage[draft.key];
  return openQuestion(view.question.id, view.answer.student, "here", afterSave, carried);
}

const flip = (selector) => void ($(selector).open = !$(selector).open);
const browse = { ArrowRight: () => move("next"), ArrowLeft: () => move("previous") };

const screen = {
  student: () => view.answer.student,
  digit,
  keys: {
    ...browse,
    Enter: save,
    a: () => (draft.fullMarks(), drawMark()),
    "+": () => nudge(0.5),
    "=": () => nudge(0.5),
    "-": () => nudge(-0.5),
    s: () => (void $("#score").focus(), $("#score").select()),
    c: () => $("#comment").focus(),
    i: () => change({ alone: !draft.alone }),
    k: () => move("unmarked"),
    e: () => void (view.question.items.length && editItems(view.question, lookAgain)),
    r: lookAgain,
    x: () => (draft.drop(), lookAgain()),
    v: () => flipTyped(view),
    q: () => flip("#asked"),
    m: () => flip("#model"),
    h: () => flip("#past"),
    d: async () => {
      flip("#design");
      await showCode(view);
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
      ["t", "hand-in"],
      ["ArrowLeft", "back", "←"],
      ["k", "skip"],
    ]);
    $("#student").textContent = nameOf(answer.student);
    drawAnswer(view);
    fill("#elsewhere", otherTexts(answer.student, answer.texts));
    $("#model").hidden = !question.modelAnswer;
    $("#out-of span").textContent = points(question.maximum);
    fill("#notices", notices(view, draft));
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
