// The dialog that changes a guide's items. It says how many marks that changes before it does.

import { ask, counted, dialog, make, notice, points, say, undoable } from "./shell.js";

/** A sentence, if the items that earn points do not add up to the maximum. */
export function sumWarning(worths, maximum) {
  const sum = points(worths.reduce((sum, worth) => sum + Math.max(worth, 0), 0));
  if (!worths.length || [points(maximum), "NaN"].includes(sum)) return "";
  return `The items add up to ${sum}, but the question is out of ${points(maximum)}.`;
}

export function editItems(question, then) {
  const fields = question.items.map((item, index) => [
    make("input", {
      value: points(item.points),
      inputMode: "decimal",
      ariaLabel: `Points of item ${index + 1}`,
    }),
    make("input", {
      value: item.words,
      placeholder: "What students read",
      ariaLabel: `Words of item ${index + 1}`,
    }),
  ]);
  const rows = question.items.map((item, index) =>
    make("div", { className: "pair" }, make("small", { innerHTML: item.html }), ...fields[index]),
  );
  let affected = 0; // a change that rescores nobody needs no second look
  const sum = notice();
  function checkSum() {
    const worths = fields.map(([field]) => Number(field.value.replace(",", ".")));
    sum.textContent = sumWarning(worths, question.maximum);
    sum.hidden = !sum.textContent;
  }

  async function submit() {
    const items = fields.map((pair) => pair.map((field) => field.value));
    const reply = await ask("change_items", {
      question: question.id,
      rubric: question.rubric,
      items,
      affected,
    });
    affected = reply.affected;
    const stranded = reply.stranded
      ? ` It leaves out ${reply.stranded} whose items are no longer in the guide.`
      : "";
    if (!reply.changed) {
      const capped = reply.capped
        ? ` ${reply.capped} would be kept within 0 to ${points(question.maximum)}.`
        : "";
      return `This changes the score of ${counted(affected, "student")}.${capped}${stranded} Press Enter again to do it.`;
    }
    undoable.add(reply.batch);
    say(`Changed the items, and rescored ${counted(affected, "student")}.${stranded}`);
  }

  const advice = make(
    "p",
    { className: "soft" },
    "Students read these words, so keep the answer out of them.",
  );
  const form = dialog(
    `The items of ${question.id}`,
    [advice, ...rows, sum],
    "Change the items",
    submit,
    then,
  );
  form.oninput = () => ((affected = 0), checkSum());
  checkSum();
  fields[0][0].select();
}
