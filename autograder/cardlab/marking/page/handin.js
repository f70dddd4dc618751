// The screen for a whole hand-in: why it needs attention, its code and its tests.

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
  say,
  showScreen,
  historyTable,
  undoable,
} from "./shell.js";

let handIn;
let cell = 0; // the chosen cell of code, and the chosen test
let test = 0;

export async function openHandIn(student = app.attention[0]) {
  app.tab = "";
  if (student === undefined) return finished.draw();
  const chosen = student === handIn?.student ? handIn.tests[test]?.id : null;
  ({ handIn } = await ask("hand_in", { student }));
  // What the marker has come for stands first.
  const isOpen = (t) => Boolean(t.failure) || t.automatic === null || t.given.score !== null;
  const failing = new Set(handIn.tests.filter((t) => t.failure).map((t) => t.notebook));
  const suspicion = (c) => (c.cause ? 2 : failing.has(c.notebook));
  handIn.tests.sort((a, b) => isOpen(b) - isOpen(a));
  handIn.code.sort((a, b) => suspicion(b) - suspicion(a));
  test = Math.max(
    0,
    handIn.tests.findIndex(({ id }) => id === chosen),
  );
  cell = 0;
  screen.draw();
  $("#hand-in section").scrollTop = 0;
}

const again = () => openHandIn(handIn.student);

function step(by) {
  const queue = app.attention;
  const at = queue.indexOf(handIn.student);
  return openHandIn(queue.at(at < 0 ? 0 : (at + by) % queue.length));
}

function accept() {
  if (!handIn.attention.length) return say("This hand-in needs no attention.");
  const { student, version, total, maximum } = handIn;
  const text = `${nameOf(student)} keeps ${points(total)} of ${points(maximum)}, plus any written answers
    still to mark. What could not be graded counts as 0. This holds until the hand-in changes.`;
  const submit = async () => {
    await ask("accept", { student, version });
    say(`Accepted ${points(total)} for ${nameOf(student)}.`);
  };
  dialog("Accept the points so far?", [make("p", {}, text)], "Accept", submit, openHandIn)
    .querySelector(".main")
    .focus();
}

function correct() {
  if (!handIn.code.length) return say("There is no code to correct.");
  const { student, version, total, slipPercent } = handIn;
  if (slipPercent === 100) {
    throw new Error(
      "A correction would win nothing back. Set slip_percent = 20, say, under [grading] in course.toml, and grade again.",
    );
  }
  const { label, source, now, cause } = handIn.code[cell];
  const editor = make("textarea", {
    className: "code",
    value: now,
    spellcheck: false,
    ariaLabel: "The code",
  });
  const advice = make(
    "p",
    { className: "soft" },
    `Tests that this wins back count, less ${slipPercent}%. The file in submitted/ stays as it is. `,
    now !== source &&
      make(
        "button",
        { type: "button", onclick: () => (editor.value = source) },
        "Put back what was handed in",
      ),
  );
  const submit = async () =>
    void (await ask("correct", { student, version, before: source, after: editor.value }));
  const then = async () => {
    await again();
    const change =
      handIn.total === total
        ? "the score is the same"
        : `${points(total)} before, ${points(handIn.total)} now`;
    say(`Graded again: ${change}.`);
  };
  const form = dialog(
    `Correct ${label}`,
    [advice, cause && notice(cause.why), editor],
    "Grade again (Ctrl+Enter)",
    submit,
    then,
  );
  editor.onkeydown = (event) =>
    void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  const [lines, line] = [now.split("\n"), cause?.line ?? 1];
  const end = lines.slice(0, line).join("\n").length;
  editor.setSelectionRange(end, end);
  editor.focus();
  editor.scrollTop = (editor.scrollHeight * line) / lines.length - editor.clientHeight / 2;
}

function override() {
  if (!handIn.tests.length) return;
  const { id, title, maximum, given, version } = handIn.tests[test];
  const score = make("input", { value: points(given.score ?? maximum), inputMode: "decimal" });
  const reason = make("input", { value: given.comment });
  const submit = async () => {
    const seen = { [handIn.student]: version };
    undoable.add(
      (await ask("save", { question: id, seen, score: score.value, comment: reason.value })).batch,
    );
    say(
      score.value.trim()
        ? `Saved ${score.value} for “${title}”.`
        : "The test's own score counts again.",
    );
  };
  const fields = [
    make(
      "label",
      {},
      `Score, out of ${points(maximum)}. Leave it empty to let the test's own score count.`,
      score,
    ),
    make("label", {}, "The reason, which the student reads", reason),
  ];
  dialog(`Override “${title}”`, fields, "Save", submit, again);
  score.select();
}

function drawCell({ notebook, label, html, cause, source, now }, index) {
  return make(
    "div",
    { className: "cell", ariaCurrent: String(index === cell) },
    make(
      "button",
      { tabIndex: -1, onclick: () => (chooseCell(index), correct()) },
      "Correct ",
      index === cell && kbd("C"),
    ),
    make("small", {}, `${notebook}: ${label}${now === source ? "" : ", as corrected by a marker"}`),
    cause && notice(`Line ${cause.line}: ${cause.why}`),
    make("div", { innerHTML: html }),
  );
}

function drawTest({ notebook, title, maximum, automatic, given, failure }, index) {
  const score = given.score ?? automatic;
  const [sign, className] =
    score === null ? ["?", "soft"] : failure && score < maximum ? ["✗", "failed"] : ["✓", "passed"];
  return make(
    "button",
    {
      className: "row",
      tabIndex: -1,
      ariaCurrent: String(index === test),
      onclick: () => (chooseTest(index), override()),
    },
    make("span", { className }, sign),
    make(
      "span",
      {},
      title,
      make(
        "small",
        {},
        given.score === null ? notebook : `${notebook}. Overridden: ${given.comment}`,
      ),
      index === test &&
        failure &&
        make("pre", {}, failure.split("\n").slice(1).join("\n").replace(/^ {4}/gm, "")),
    ),
    make("b", {}, `${score === null ? "–" : points(score)} / ${points(maximum)}`),
  );
}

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
    a: accept,
    c: correct,
    o: override,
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
      ["a", "accept"],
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
      handIn.attention.length
        ? keyButton("a", "Accept the points so far")
        : make("p", { className: "notice settled" }, "This hand-in needs no attention."),
      ...handIn.errors.map((error) => notice(make("pre", {}, error))),
      ...handIn.slips.map(({ before, after, cost }) =>
        notice(
          `Mended, for ${counted(Number(points(cost)), "point")}:`,
          make("pre", {}, `− ${before}\n+ ${after}`),
        ),
      ),
    ]);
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
