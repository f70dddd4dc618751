// A mark before it is saved. The browser keeps it, so that nothing can lose it.

import { app, points } from "./shell.js";

export class Draft {
  /** The kept draft for this answer, or else `carried`, or else the mark that the server offers. */
  constructor({ question, answer }, carried) {
    this.question = question;
    this.key = JSON.stringify([app.lab, question.id, answer.student, answer.key]);
    if (carried && !this.isKept) localStorage[this.key] = carried; // its answer has changed
    const { chosen, score, comment } = answer.offered;
    const mark = JSON.parse(localStorage[this.key] ?? "null") ?? {
      chosen: Object.fromEntries(chosen),
      score: score === null ? "" : points(score),
      comment,
    };
    const known = question.items.filter((item) => mark.chosen[item.key]);
    this.chosen = Object.fromEntries(known.map((item) => [item.key, mark.chosen[item.key]]));
    this.score = mark.score;
    this.comment = mark.comment;
    this.alone = mark.alone ?? false;
    // The items were worth `mark.total` then. What the marker added to them stays the same.
    const gain = known.length ? this.total - (mark.total ?? this.total) : 0;
    if (gain && !Number.isNaN(this.number)) {
      this.formerScore = this.score;
      this.score = points(this.within(this.number + gain));
    }
  }

  get isKept() {
    return this.key in localStorage;
  }

  get number() {
    return Number(this.score.replace(",", ".").replace(/ ?½$/, ".5").trim() || NaN);
  }

  /** What the chosen items are worth. */
  get total() {
    const worth = (item) => Number(points(item.points * (this.chosen[item.key] ?? 0)));
    return this.within(this.question.items.reduce((sum, item) => sum + worth(item), 0));
  }

  get adjustment() {
    return Object.keys(this.chosen).length ? Number(points(this.number - this.total)) || 0 : 0;
  }

  within(score) {
    return Math.min(Math.max(score, 0), this.question.maximum);
  }

  change(parts) {
    const { chosen, score, comment, alone, total } = Object.assign(this, parts);
    localStorage[this.key] = JSON.stringify({ chosen, score, comment, alone, total });
  }

  choose(chosen) {
    this.chosen = chosen;
    this.change({ score: points(this.total) });
  }

  toggle(item, share) {
    const { [item.key]: had, ...others } = this.chosen;
    this.choose(had === share ? others : { ...others, [item.key]: share });
  }

  fullMarks() {
    const earning = this.question.items.filter((item) => item.points > 0);
    if (earning.length) this.choose(Object.fromEntries(earning.map((item) => [item.key, 1])));
    else this.change({ score: points(this.question.maximum) });
  }

  nudge(step) {
    this.change({ score: points(this.within((this.number || 0) + step)) });
  }

  drop() {
    localStorage.removeItem(this.key);
  }
}
