"""Scores as a CSV of our own: one lab's, or the term's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardlab.bookkeeping import Listed
from cardlab.course import Course
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.identity import Identities
from cardlab.gradebook.late_days import Bank, bank_notes
from cardlab.gradebook.late_records import conflicts
from cardlab.gradebook.marks import question_ids
from cardlab.gradebook.update import refresh
from cardlab.lms.absence import Absences
from cardlab.lms.choices import choices
from cardlab.lms.groups import for_members, passed_over
from cardlab.lms.sheets import as_csv, as_text
from cardlab.model import Choice, Lab, Mark, Standing
from cardlab.text import count, points

PLAIN_HEADER = ("student", "name", "score", "maximum", "late_penalty", "note", "comments")
LATE_DAYS = "late_days_left"
NOTHING = "handed in nothing"


@dataclass
class Exported:
    output: Path
    column: str = ""
    scored: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # student: why they got no score
    so_far: dict[str, str] = field(default_factory=dict)  # student: why theirs is not final
    missing: list[str] = field(default_factory=list)  # names
    zeros: list[str] = field(default_factory=list)  # names of the missing who were given 0
    notes: list[str] = field(default_factory=list)
    unsure: dict[str, str] = field(default_factory=dict)  # name: why they may have handed in
    lab: str = ""
    choices: list[Choice] = field(default_factory=list)  # between hand-ins, still to be made


def gathered(
    course: Course, name: str, output: Path, partial: bool
) -> tuple[Lab, list[Standing], Exported]:
    """A lab, each student's score in it, and a report with what every export must say."""
    lab, standings = refresh(course, name)
    undecided = [choice for choice in choices(course, lab, standings) if not choice.decided]
    standings = for_members(course, name, standings)
    report = sorted_out(output, standings, partial)
    report.lab, report.choices = name, undecided
    report.notes += conflicts(course, name) + bank_notes(course, name) + passed_over(course, name)
    return lab, standings, report


def sorted_out(output: Path, standings: list[Standing], partial: bool) -> Exported:
    """A report that says who gets no score, and who gets their points so far."""
    report = Exported(output)
    for standing in standings:
        if not standing.final:
            given = partial and _has_points_so_far(standing)
            (report.so_far if given else report.left)[standing.student] = _why(standing)
    return report


def _has_points_so_far(standing: Standing) -> bool:
    """Not if the work changed since it was graded. A 0 is exported only when it is final."""
    return bool(standing.result) and not standing.stale and standing.total > 0


def _why(standing: Standing) -> str:
    waiting = f"{count(standing.waiting, 'answer')} to be graded manually"
    return "; ".join([*standing.attention, *([waiting] if standing.waiting else [])])


def note_absent(
    report: Exported, found: Absences, student: str, as_zero: bool, said: Listed | None = None
) -> bool:
    """Put a student without a hand-in in the report. Returns whether they get a zero."""
    name = found.absent[student].name or student
    zero = as_zero and found.may_have_zero(student, said)
    if why := found.unsure(student, said):
        report.unsure[f"{name} ({student})"] = why
    else:
        (report.zeros if zero else report.missing).append(name)
    return zero


def _absent(
    course: Course, lab: str, report: Exported, as_zero: bool
) -> list[tuple[str, str, str, str]]:
    """The id, name, score and note of each student on the roster who has no hand-in."""
    found, absent = Absences(course, lab), []
    for student, person in found.absent.items():
        score = "0" if note_absent(report, found, student, as_zero) else ""
        absent.append((student, person.name or student, score, found.unsure(student) or NOTHING))
    if as_zero and not absent:
        report.notes.append(
            f"Nobody is known to be missing from {lab}; `collect --roster` stores a roster."
        )
    return absent


def lab_sheet(
    course: Course,
    lab: Lab,
    standings: list[Standing],
    report: Exported,
    details: bool,
    missing_as_zero: bool,
) -> bytes:
    worth = lab.cell_points
    columns = {at: name for at, name in question_ids(lab).items() if details and worth[at]}
    rows = []
    for student, name, score, note in _absent(course, lab.name, report, missing_as_zero):
        figures = [score, score and points(lab.points), score]
        rows.append([student, name, *figures, note, "", *(score for _ in columns)])
    for s in standings:
        figures = [points(s.total), points(s.maximum), points(s.penalty)]
        if s.student in report.left:
            figures = ["", points(s.maximum), ""]
        comments = (f"{cell}: {m.comment}" for (_, cell), m in s.marks.items() if m.comment)
        marks = (s.marks.get(place, Mark()) for place in columns)
        parts = ("" if m.score is None or m.waiting or s.stale else points(m.score) for m in marks)
        said = _why(s) or s.lateness, " | ".join(comments)
        rows.append([s.student, s.name, *figures, *said, *parts])
    # A test that is called "score" must not pass for the total.
    titles = ("/".join(at) if name in PLAIN_HEADER else name for at, name in columns.items())
    return _csv([*PLAIN_HEADER, *titles], rows)


def term_sheet(
    course: Course, labs: list[str], output: Path, partial: bool, missing_as_zero: bool
) -> tuple[bytes, dict[str, Exported]]:
    names: dict[str, str] = {}
    scores: dict[tuple[str, str], str] = {}
    notes: dict[str, list[str]] = defaultdict(list)
    reports = {}
    with open_gradebook(course, backup=False) as book:
        known = Identities(course.root, book)
    for lab in labs:
        _, standings, report = gathered(course, lab, output, partial)
        reports[lab] = report
        for student, name, score, note in _absent(course, lab, report, missing_as_zero):
            names[student], scores[student, lab] = name, score
            notes[student].append(f"{lab}: {note}")
        uses = Counter(known.person(s.student) for s in standings)
        for s in standings:
            # A person has one row, unless they handed in this lab under two ids.
            row = known.person(s.student) if uses[known.person(s.student)] == 1 else s.student
            names[row] = s.name
            if s.student not in report.left:
                scores[row, lab] = points(s.total)
                report.scored.append(s.student)
            if note := _why(s) or s.lateness:
                notes[row].append(f"{lab}: {note}")
    with open_gradebook(course, backup=False) as book:
        if (bank := Bank(book, course)).labs:
            labs = [*labs, LATE_DAYS]
            left = {student: bank.left(student) for student in names}
            scores |= {
                (s, LATE_DAYS): "" if own.unsure else str(own.left) for s, own in left.items()
            }
    rows = (
        [
            student,
            name,
            *(scores.get((student, lab), "") for lab in labs),
            " | ".join(notes[student]),
        ]
        for student, name in names.items()
    )
    return _csv([*PLAIN_HEADER[:2], *labs, "note"], rows), reports


def _csv(header: Sequence[str], rows: Iterable[list[str]]) -> bytes:
    return as_csv((map(as_text, row) for row in [header, *sorted(rows)]), "utf-8")
