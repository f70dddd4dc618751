// The dialogs that change a hand-in: accepting it, correcting a cell, overriding a test.

import { ask, dialog, make, nameOf, notice, points, say, undoable } from "./shell.js";

export function accept(handIn, again, next) {
  if (!handIn.attention.length)
    return handIn.accepted.length ? reopen(handIn, again) : say("There is nothing to accept.");
  const { student, version, total, maximum } = handIn;
  const text = `${nameOf(student)} keeps ${points(total)} of ${points(maximum)}, plus any written answers
    still to mark. What could not be graded counts as 0. This lasts until the hand-in changes.`;
  const submit = async () => {
    undoable.add((await ask("accept", { student, version })).batch);
    say(`Accepted ${points(total)} for ${nameOf(student)}. U takes it back.`);
  };
  dialog("Accept the points so far?", [make("p", {}, text)], "Accept", submit, next)
    .querySelector(".main")
    .focus();
}

function reopen(handIn, again) {
  const { student, version } = handIn;
  const text = `${nameOf(student)} will need attention again, and is left out of the export.`;
  const submit = async () => {
    undoable.add((await ask("reopen", { student, version })).batch);
    say(`${nameOf(student)} is no longer accepted.`);
  };
  dialog("Take the acceptance back?", [make("p", {}, text)], "Take it back", submit, again)
    .querySelector(".main")
    .focus();
}

/** `again` shows the hand-in anew, and gives it. */
export function correct(handIn, cell, again) {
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
    `Tests that this wins back count, minus ${slipPercent}%. The file in submitted/ stays as it is. `,
    now !== source &&
      make(
        "button",
        { type: "button", onclick: () => (editor.value = source) },
        "Put back what was handed in",
      ),
  );
  const submit = async () => {
    const asked = { student, version, before: source, after: editor.value };
    undoable.add((await ask("correct", asked)).batch);
  };
  const then = async () => {
    const now = (await again()).total;
    const change =
      now === total ? "the score is the same" : `${points(total)} before, ${points(now)} now`;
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

export function override(handIn, test, again) {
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
