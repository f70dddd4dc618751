// The screen for a whole hand-in: why it needs attention, its code and its tests.

import { accept, correct, override } from "./decisions.js";
import { openQuestion } from "./question.js";
import {
  $,
  app,
  ask,
  counted,
  dialog,
  fill,
  kbd,
  keyButton,
  make,
  nameOf,
  notice,
  points,
  run,
  say,
  settled,
  showScreen,
  historyTable,
} from "./shell.js";
import { otherTexts } from "./texts.js";

let handIn;
let cell = 0; // the chosen cell of code, and the chosen test
let test = 0;

/** An override that was made for other code than is there now. */
const isOutdated = (t) => !t.isWritten && t.given.waiting && t.given.score !== null;

export async function openHandIn(student = app.attention[0]) {
  app.tab = "";
  if (student === undefined) return finished.draw();
  const chosen = student === handIn?.student ? handIn.tests[test]?.id : null;
  ({ handIn } = await ask("hand_in", { student }));
  // What needs the marker comes first.
  const isOpen = (t) => Boolean(t.failure) || t.automatic === null || t.given.score !== null;
  const isSought = (t) => t.isWritten && t.isBlank && handIn.texts.length > 0;
  const urgency = (t) => (isOutdated(t) || isSought(t) ? 2 : !t.isWritten && isOpen(t));
  const failing = new Set(handIn.tests.filter((t) => t.failure).map((t) => t.notebook));
  const suspicion = (c) => (c.cause ? 2 : failing.has(c.notebook));
  handIn.tests.sort((a, b) => urgency(b) - urgency(a));
  handIn.code.sort((a, b) => suspicion(b) - suspicion(a));
  test = Math.max(
    0,
    handIn.tests.findIndex(({ id }) => id === chosen),
  );
  cell = 0;
  screen.draw();
  $("#hand-in section").scrollTop = 0;
}

const again = () => openHandIn(handIn.student).then(() => handIn);

function step(by) {
  const queue = app.attention;
  const at = queue.indexOf(handIn.student);
  return openHandIn(queue.at(at < 0 ? 0 : (at + by) % queue.length));
}

const correctCell = () => correct(handIn, cell, again);

function markTest() {
  const chosen = handIn.tests[test];
  if (chosen?.isWritten) return openQuestion(chosen.id, handIn.student, "here", again);
  if (chosen) override(handIn, test, again);
}

function drawCell({ notebook, label, html, cause, source, now }, index) {
  return make(
    "div",
    { className: "cell", ariaCurrent: String(index === cell) },
    make(
      "button",
      { tabIndex: -1, onclick: () => run(() => (chooseCell(index), correctCell())) },
      "Correct ",
      index === cell && kbd("C"),
    ),
    make("small", {}, `${notebook}: ${label}${now === source ? "" : ", as corrected by a marker"}`),
    cause && notice(`Line ${cause.line}: ${cause.why}`),
    make("div", { innerHTML: html }),
  );
}

function drawTest({ notebook, title, maximum, automatic, given, failure, ...kind }, index) {
  const score = given.score ?? automatic;
  const verdict = failure && score < maximum ? ["✗", "failed"] : ["✓", "passed"];
  const [sign, className] = given.waiting ? ["?", "soft"] : kind.isWritten ? ["✎", "soft"] : verdict;
  const remark = kind.isWritten
    ? `. A written answer${kind.isBlank ? ", left blank" : ""}; O marks it.`
    : given.score !== null && `. Overridden: ${given.comment}`;
  return make(
    "button",
    {
      className: "row",
      tabIndex: -1,
      ariaCurrent: String(index === test),
      onclick: () => run(() => (chooseTest(index), markTest())),
    },
    make("span", { className }, sign),
    make(
      "span",
      {},
      title,
      make("small", {}, notebook, remark),
      index === test &&
        failure &&
        make("pre", {}, failure.split("\n").slice(1).join("\n").replace(/^ {4}/gm, "")),
    ),
    make("b", {}, `${score === null ? "–" : points(score)} / ${points(maximum)}`),
  );
}

const outdatedNotice = ({ title, given, automatic }) =>
  notice(
    make("b", {}, "Needs attention: "),
    `“${title}” was given ${points(given.score)} by hand, and the hand-in or the maximum has
    changed since. The grader now gives ${automatic === null ? "no score" : points(automatic)}. `,
    "Press O, then Enter to keep your score, or empty it to use the grader's.",
  );

function chooseCell(index) {
  cell = (index + handIn.code.length) % handIn.code.length;
  screen.draw();
  $("#cells").children[cell]?.scrollIntoView({ block: "nearest" });
}

function chooseTest(index) {
  test = (index + handIn.tests.length) % handIn.tests.length;
  screen.draw();
  $("#tests").children[test]?.scrollIntoView({ block: "nearest" });
}

const screen = {
  keys: {
    p: () => accept(handIn, again, openHandIn),
    a: () => say("A is for answers. To accept this hand-in's points, press P.", "warning"),
    c: correctCell,
    o: markTest,
    r: again,
    j: () => chooseCell(cell + 1),
    k: () => chooseCell(cell - 1),
    ArrowDown: () => chooseTest(test + 1),
    ArrowUp: () => chooseTest(test - 1),
    ArrowRight: () => step(1),
    ArrowLeft: () => step(-1),
    h: () => void dialog("History", [historyTable(handIn.history)]),
  },
  draw() {
    showScreen("hand-in", screen, [
      ["p", "accept"],
      ["j", "cell", "J K"],
      ["c", "correct it"],
      ["ArrowDown", "test", "↓ ↑"],
      ["o", "override it"],
      ["ArrowRight", "next", "→"],
    ]);
    $("#owner").textContent = nameOf(handIn.student);
    $("#total").textContent = `${points(handIn.total)} of ${points(handIn.maximum)} so far`;
    fill("#causes", [
      ...handIn.attention.map((reason) => notice(make("b", {}, "Needs attention: "), reason)),
      ...handIn.tests.filter(isOutdated).map(outdatedNotice),
      ...handIn.accepted.map((reason) => settled(make("b", {}, "Accepted: "), reason)),
      handIn.attention.length
        ? keyButton("p", "Accept the points so far")
        : handIn.accepted.length && keyButton("p", "Take the acceptance back"),
      !app.attention.includes(handIn.student) && settled("This hand-in needs no attention."),
      ...handIn.errors.map((error) => notice(make("pre", {}, error))),
      ...handIn.slips.map(({ before, after, cost }) =>
        notice(
          `Fixed, for ${counted(Number(points(cost)), "point")}:`,
          make("pre", {}, `− ${before}\n+ ${after}`),
        ),
      ),
    ]);
    fill("#texts", otherTexts(handIn.student, handIn.texts));
    fill("#cells", handIn.code.map(drawCell));
    fill("#tests", handIn.tests.map(drawTest));
  },
};

const finished = {
  keys: { Enter: () => app.nextQueue() },
  draw() {
    showScreen("done", finished, [
      ["Enter", "next queue", "↵"],
      ["/", "find a student"],
    ]);
    $("#done h1").textContent = "✓ Nobody needs attention";
    $("#done p").textContent = app.whatIsLeft();
  },
};
