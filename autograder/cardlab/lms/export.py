"""`cardlab export`: the scores as a plain CSV, or filled into the LMS's own sheet."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.update import refresh
from cardlab.lms import feedback_zip
from cardlab.lms.attempts import label
from cardlab.lms.directory import CANVAS_TEST_STUDENT, Directory, missing
from cardlab.lms.names import MOODLE
from cardlab.lms.people import Person
from cardlab.lms.roster import Roster, read_roster
from cardlab.lms.sheets import Row, as_text, number
from cardlab.lms.template import Column, find_column
from cardlab.model import Standing
from cardlab.text import count, points

PLAIN_HEADER = ("student", "name", "score", "maximum", "late_penalty", "note", "comments")


@dataclass
class Exported:
    output: Path
    column: str = ""
    scored: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # student: why they got no score
    so_far: dict[str, str] = field(default_factory=dict)  # student: why theirs is not final
    missing: list[str] = field(default_factory=list)  # names
    notes: list[str] = field(default_factory=list)


def export(
    course: Course,
    lab: str,
    output: Path,
    template: Path | None = None,
    column: str | None = None,
    partial: bool = False,
    feedback: Path | None = None,
) -> Exported:
    lab = course.lab(lab)
    if column and not template:
        raise CardlabError("--column names a column of the LMS's sheet; give that as --template.")
    _check_output(output, template, lab)
    if feedback:
        feedback_zip.check_target(feedback)
    sheet = read_roster(template, lab) if template else None
    target = find_column(sheet, column, lab) if sheet else None
    _, standings = refresh(course, lab)
    report = Exported(output)
    for standing in standings:
        if not standing.final:
            given = partial and _has_points_so_far(standing)
            (report.so_far if given else report.left)[standing.student] = _why(standing)
    if sheet and target:
        content = _filled(course, lab, standings, sheet, target, report)
    else:
        content = _plain(standings, missing(course, lab), report)
    report.scored = [s.student for s in standings if s.student not in report.left]
    report.so_far = {s: why for s, why in report.so_far.items() if s not in report.left}
    files.write(output, content)
    if feedback:
        files.write(feedback, feedback_zip.pack(course, lab, report.scored))
        report.notes.append(f"The feedback of those who got a score is in {feedback}.")
    return report


def _check_output(output: Path, template: Path | None, lab: str) -> None:
    if output.is_dir() or output.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise CardlabError(f"The export is a CSV file, and {output} is not; try -o grades.csv.")
    if not output.exists():
        return
    precious = bool(template and template.exists() and output.samefile(template))
    if not template and not output.read_bytes().startswith(",".join(PLAIN_HEADER).encode()):
        with suppress(CardlabError):
            precious = read_roster(output, lab).kind != "class list"
    if precious:
        raise CardlabError(
            f"{output} is the LMS's own sheet, and export does not overwrite that; "
            "give it as --template, and a new name after -o."
        )


def _has_points_so_far(standing: Standing) -> bool:
    """Not for work that changed since it was graded; and a zero must be earned in full."""
    return bool(standing.result) and not standing.stale and standing.total > 0


def _why(standing: Standing) -> str:
    waiting = f"{count(standing.waiting, 'answer')} to be graded manually"
    return "; ".join([*standing.attention, *([waiting] if standing.waiting else [])])


def _plain(standings: list[Standing], absent: dict[str, str], report: Exported) -> bytes:
    rows = [[key, name, "", "", "", "handed in nothing", ""] for key, name in absent.items()]
    for s in standings:
        figures = [points(s.total), points(s.maximum), points(s.penalty)]
        if s.student in report.left:
            figures = ["", points(s.maximum), ""]
        comments = (f"{cell}: {m.comment}" for (_, cell), m in s.marks.items() if m.comment)
        rows.append([s.student, s.name, *figures, _why(s) or s.lateness, " | ".join(comments)])
    report.missing = list(absent.values())
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(PLAIN_HEADER)
    for student, name, *figures, note, said in sorted(rows):
        writer.writerow([as_text(student), as_text(name), *figures, as_text(note), as_text(said)])
    return text.getvalue().encode(errors="replace")


def _filled(
    course: Course,
    lab: str,
    standings: list[Standing],
    roster: Roster,
    column: Column,
    report: Exported,
) -> bytes:
    students = _match(course, lab, roster)
    by_id = {standing.student: standing for standing in standings}
    sheet, changed = roster.table.sheet, []
    cells: dict[tuple[Row, int], str] = {}
    for row, person in roster.people.items():
        cells |= {
            (row, c): as_text(row[c]) for c in roster.name_columns if as_text(row[c]) != row[c]
        }
        before, standing = row[column.index], by_id.get(students.get(person, ""))
        if not standing:
            report.missing += [person.name or person.wanted_id] * (
                person.name != CANVAS_TEST_STUDENT
            )
        elif before.upper() == "EX":
            report.left[standing.student] = "excused (EX) in the sheet"
        elif standing.student not in report.left:
            if not standing.maximum:
                raise CardlabError(f"{lab} has no points to scale; give its tests some.")
            score = cells[row, column.index] = column.written(standing.total, standing.maximum)
            if before and number(before) != number(score):
                changed.append(f"{standing.student} ({before} to {score})")
            if roster.kind == "Moodle" and standing.total > standing.maximum:
                report.notes.append(f"Moodle will skip {standing.student}: {score} is too high.")
    for student in sorted(by_id.keys() - students.values()):
        report.left[student] = f"no row of {sheet.name} is theirs by id, user name or email"
    if changed:
        report.notes.append(f"Scores that the sheet had were replaced: {', '.join(changed)}.")
    if roster.kind == "Moodle" and (sheet.encoding, sheet.separator) != ("utf-8", ","):
        report.notes.append("Moodle imports UTF-8 with commas, which the template was not.")
    report.column = column.title
    return sheet.filled(cells)


def _match(course: Course, lab: str, roster: Roster) -> dict[Person, str]:
    """Whose row each is: by ids, never by name."""
    present = course.students(lab)
    labels = [label(course.folder("submitted", student, lab)) for student in present]
    senders = [Person((a.key,), "", m[1]) for a in labels if (m := MOODLE.match(a.prefix))]
    name = roster.table.sheet.name
    if not roster.belongs_with(senders):
        raise CardlabError(
            f"{name} is the worksheet of another assignment; download the one for {lab}."
        )
    with open_gradebook(course) as book:
        students = Directory(course, book).match(roster.people.values())
    if set(students.values()).isdisjoint(present):
        raise CardlabError(
            f"Nobody in {name} handed in {lab}; check that it is this course's sheet, "
            "and give it to `cardlab collect` as --roster."
        )
    return students
