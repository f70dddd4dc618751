"""One student's whole hand-in: why it needs attention, its tests, and its code."""

import difflib
from collections.abc import Iterator

from markupsafe import escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from cardkit.code.frames import cell_key
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.files import digest
from cardlab.gradebook.accept import accept, reopen
from cardlab.gradebook.acceptances import accepted_holds
from cardlab.gradebook.marks import Change, batch, changes
from cardlab.grading.corrections import read_corrections, write_corrections
from cardlab.marking import elsewhere, history
from cardlab.marking.code import own_cells
from cardlab.marking.desk import ConflictError, Desk, Json
from cardlab.model import Correction, Lab, Result, Standing
from cardlab.views.listing import LONGEST_HIGHLIGHTED


def view(desk: Desk, course: Course, lab: Lab, now: Standing) -> Json:
    notebooks = now.result.notebooks if now.result else ()
    past = changes(desk.db, desk.lab, student=now.student)
    tests = desk.answers.tests
    accepted = accepted_holds(desk.db, lab.name, now.result) if now.result else []
    return {
        "student": now.student,
        "version": _version(course, lab, now),
        "total": now.total,
        "maximum": now.maximum,
        "attention": now.attention,
        "accepted": list(map(str, accepted)),
        "texts": elsewhere.texts(course, lab, now.result) if now.result else [],
        "slipPercent": course.settings.grading.slip_percent,
        "errors": [str(error) for notebook in notebooks for error in notebook.errors],
        "slips": [
            {"before": slip.before, "after": slip.shown, "cost": slip.cost}
            for notebook in notebooks
            for slip in notebook.slips
        ],
        "tests": list(_tests(desk, now)),
        "code": list(code(course, lab, now.result)) if now.result else [],
        "history": [(c.question or c.kind, *history.in_words(c, tests)) for c in past],
    }


def _tests(desk: Desk, now: Standing) -> Iterator[Json]:
    """The tests and the written questions."""
    notebooks = {n.name: n for n in now.result.notebooks} if now.result else {}
    for question in desk.answers.questions.values():
        notebook = notebooks.get(question.place[0])
        if notebook and (question.maximum or now.marks[question.place].waiting):
            slot = desk.answers.of(desk.db, question, now.student)
            failure = next(
                (v.whole_failure for v in notebook.verdicts if v.name == question.place[1]), 0
            )
            yield {
                "id": question.id,
                "notebook": notebook.name,
                "title": question.cell.title if question.is_test else question.id,
                "isWritten": not (question.is_test or notebook.problem),  # it has its own queue
                "isBlank": question.cell.is_filled_in
                and not notebook.answers.get(question.place[1]),
                "maximum": question.maximum,
                "automatic": slot.automatic,
                "given": vars(slot.given),
                "failure": str(failure or ""),
                "version": desk.answers.version(question, slot),
            }


def code(course: Course, lab: Lab, result: Result) -> Iterator[Json]:
    """The student's cells as corrected so far, with any line that was found to be wrong."""
    corrected = {c.before: c.after for c in read_corrections(course, lab.name, result.student)}
    failures = [f for n in result.notebooks for f in (*n.errors, *(v.failure for v in n.verdicts))]
    causes = {
        failure.cause.cell: failure.cause for failure in failures if failure and failure.cause
    }
    for cell in own_cells(lab, result):
        source = corrected.get(cell.source, cell.source)
        cause = causes.get(cell_key(source)) or causes.get(cell_key(cell.source))
        yield vars(cell) | {
            "now": source,
            "html": _highlighted(source, cause.line if cause else 0),
            "cause": cause and {"line": cause.line, "why": cause.why},
        }


def _highlighted(source: str, wrong_line: int) -> str:
    if len(source) > LONGEST_HIGHLIGHTED:
        return f"<pre>{escape(source)}</pre>"
    formatter = HtmlFormatter(linenos="inline", hl_lines=[wrong_line])
    return highlight(source, PythonLexer(stripnl=False), formatter)


def _version(course: Course, lab: Lab, now: Standing) -> str:
    corrections = read_corrections(course, lab.name, now.student)
    return digest([repr((now.result and now.result.fingerprint, now.attention, corrections))])


def _check_seen(desk: Desk, course: Course, lab: Lab, now: Standing) -> None:
    if desk.asked.version != _version(course, lab, now):
        raise ConflictError("This hand-in was accepted, corrected or graded while you looked.")


def settle(desk: Desk, course: Course, lab: Lab, now: Standing) -> None:
    """Accept the points so far."""
    _check_seen(desk, course, lab, now)
    accept(course, lab.name, now.student, desk.asked.who)


def unsettle(desk: Desk, course: Course, lab: Lab, now: Standing) -> None:
    """Take an acceptance back."""
    _check_seen(desk, course, lab, now)
    reopen(course, lab.name, now.student, desk.asked.who)


def correct(desk: Desk, course: Course, lab: Lab, now: Standing) -> None:
    """Store a correction of one cell. Sending the original cell undoes a correction."""
    _check_seen(desk, course, lab, now)
    _correct(desk, course, lab, now, desk.asked.before, desk.asked.after)


def _correct(desk: Desk, course: Course, lab: Lab, now: Standing, cell: str, after: str) -> None:
    if not now.result or cell not in (own.source for own in own_cells(lab, now.result)):
        raise ConflictError("That cell is no longer in the hand-in.")
    made = {c.before: c.after for c in read_corrections(course, lab.name, now.student)}
    former = made.get(cell, cell)
    if former.split("\n") == after.split("\n") and not now.stale:
        raise CardlabError("Nothing is changed yet. Correct a line first, or press Esc.")
    made[cell] = after
    corrections = [Correction(old, new) for old, new in made.items() if old != new]
    lines = list(difflib.ndiff(former.split("\n"), after.split("\n")))
    gone, come = ("\n".join(line[2:] for line in lines if line[0] == sign) for sign in "-+")
    with batch(desk.db, lab.name, desk.asked.who) as step:
        was = {"lines": gone, "cell": cell, "code": former}
        step.note("correction", "", now.student, was, {"lines": come, "code": after})
        write_corrections(course, lab.name, now.student, corrections)


def undo(desk: Desk, course: Course, lab: Lab, now: Standing, change: Change) -> None:
    """Take back an acceptance or a correction."""
    if change.kind == "correction":
        made = {c.before: c.after for c in read_corrections(course, lab.name, now.student)}
        cell = change.before["cell"]
        if made.get(cell, cell) != change.after["code"]:
            raise CardlabError("That cell was corrected again since, so nothing was undone.")
        _correct(desk, course, lab, now, cell, change.before["code"])
    elif change.kind == "accept":
        if changes(desk.db, lab.name, student=now.student, kind="accept")[-1] != change:
            raise CardlabError("That hand-in was accepted again since, so nothing was undone.")
        reopen(course, lab.name, now.student, desk.asked.who)
    else:
        raise CardlabError("To accept that hand-in again, look at it and press P.")
