// The student's side of a question's screen: their answer, what is known of its mark, their code.

import { $, ask, fill, kbd, keyButton, make, notice, points, settled } from "./shell.js";

let asTyped = false;

export function flipTyped(view) {
  asTyped = !asTyped;
  drawAnswer(view);
}

export function drawAnswer({ question, answer }) {
  const isPlain = question.isCode || asTyped;
  $("#answer")[isPlain ? "textContent" : "innerHTML"] = isPlain ? answer.text : answer.html;
  $("#answer").className = isPlain ? "text code" : "written";
  $("#answer").hidden = question.isTask;
  $("#as-typed").replaceChildren(kbd("V"), asTyped ? " Show it formatted" : " Show it as typed");
  $("#as-typed").hidden = question.isCode || !answer.text;
}

export function notices(view, draft) {
  const { given, marker, twin, takenBy, extraCredit, automatic } = view.answer;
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
    draft.formerScore &&
      notice(`The items have changed, so your ${draft.formerScore} was counted again.`),
    draft.isKept &&
      notice("Your changes to this mark are not saved yet. ", keyButton("x", "Drop them")),
  ];
}

async function showDiagram({ question, answer }) {
  const figure = $("#diagram");
  figure.hidden = !question.hasDiagram;
  figure.replaceChildren();
  if (figure.hidden) return;
  const { html } = await ask("diagram", { student: answer.student });
  figure.innerHTML = html || "No diagram: their code has no class or function that Python can read.";
  figure.onclick = () => figure.classList.toggle("large");
}

export async function showCode(view) {
  await showDiagram(view);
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
