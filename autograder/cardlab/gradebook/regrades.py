"""The history of a student's scores: which tests moved each time a hand-in was graded again."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from cardlab.fingerprints import engine
from cardlab.gradebook.assignments import rows
from cardlab.gradebook.db import stored_result, submission_id
from cardlab.gradebook.marks import Place
from cardlab.model import Lab, Move, MovedTest, Result, Score, rounded


def with_moves(db: sqlite3.Connection, lab: Lab, new: Result, at: datetime) -> Result:
    """The result with the student's earlier moves, and with one more if its scores differ."""
    old, graded_by = stored_result(db, lab.name, new.student)
    if not old:
        return new
    moves = old.moves
    if _same_hand_in(old, new):
        before, after = _scores(old), _scores(new)
        _follow_ids(before, after)
        grades = rows(db, "grade", submission_id(db, lab.name, new.student) or "")
        for place in before.keys() & after.keys() & grades.keys():
            if grades[place]["manual_score"] is not None:  # a marker's score counts either way
                before[place] = after[place] = grades[place]["manual_score"]
        if tests := tuple(_moved(lab, (old, before), (new, after))):
            totals = (rounded(sum(scores.values())) for scores in (before, after))
            moves += (Move(at, graded_by != engine(), new.hand_in, tests, *totals),)
    return replace(new, moves=moves)


def _same_hand_in(old: Result, new: Result) -> bool:
    if old.hand_in:
        return old.hand_in == new.hand_in
    # Version 0.1 kept no fingerprint of the hand-in alone.
    then, now = ({a for n in r.notebooks for a in n.answers.values() if a} for r in (old, new))
    return old.fingerprint == new.fingerprint or (bool(then) and then <= now)


def _scores(result: Result) -> dict[Place, float]:
    return {(n.name, v.name): float(v.score) for n in result.notebooks for v in n.verdicts}


def _follow_ids(before: dict[Place, float], after: dict[Place, float]) -> None:
    """A test is still the same one in a notebook that was renamed, or in another."""
    for place in [place for place in after if place not in before]:
        if left := [old for old in before if old[1] == place[1] and old not in after]:
            before[place] = before.pop(left[0])


def _moved(lab: Lab, *sides: tuple[Result, dict[Place, float]]) -> Iterator[MovedTest]:
    titles = {(m.name, cell.name): cell.title for m in lab.masters for cell in m.having("test")}
    (_, before), (_, after) = sides
    for place in after | before:
        if rounded(before.get(place, 0)) != rounded(after.get(place, 0)):
            scores = (own.get(place, _lacking(result, place)) for result, own in sides)
            yield MovedTest(*place, titles.get(place, place[1]), *scores)


def _lacking(result: Result, place: Place) -> Score:
    unread = any(n.problem for n in result.notebooks if n.name == place[0])
    return "not graded" if unread else "no such test"
