"""`cardlab export`: the scores as a plain CSV, or filled into the LMS's own sheet."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardlab import files
from cardlab.bookkeeping import Listed, stored_listed
from cardlab.course import Course, check_private
from cardlab.errors import CardlabError
from cardlab.gradebook.attempts import label
from cardlab.gradebook.db import open_gradebook
from cardlab.lms import feedback_zip
from cardlab.lms.absence import Absences
from cardlab.lms.directory import CANVAS_TEST_STUDENT, Directory
from cardlab.lms.groups import groups_of
from cardlab.lms.names import MOODLE
from cardlab.lms.plain import (
    PLAIN_HEADER,
    Exported,
    gathered,
    lab_sheet,
    note_absent,
    term_sheet,
)
from cardlab.lms.roster import Roster, read_roster
from cardlab.lms.sheets import Row, as_text, number
from cardlab.lms.template import Column, find_column
from cardlab.lms.term_template import find_columns
from cardlab.lms.worksheet import listings
from cardlab.model import Standing
from cardlab.people import Person

NO_TEMPLATE = "--column names a column of the LMS's sheet; give that as --template."
REGRADE = (
    "Moodle skips a grade that has changed there since the worksheet was downloaded. "
    "For a regrade, download a new worksheet, and export onto that."
)


def export(
    course: Course,
    lab: str,
    output: Path,
    template: Path | None = None,
    column: str | None = None,
    partial: bool = False,
    feedback: Path | None = None,
    details: bool = False,
    missing_as_zero: bool = False,
    encoding: str | None = None,
) -> Exported:
    lab = course.lab(lab)
    if column and not template:
        raise CardlabError(NO_TEMPLATE)
    if details and template:
        raise CardlabError("The LMS's sheet has no place for --details; leave out one of the two.")
    _check_output(course, output, template, lab)
    if feedback:
        check_private(course, feedback)
        feedback_zip.check_target(feedback)
    sheet = read_roster(template, lab, encoding) if template else None
    target = find_column(sheet, column, lab) if sheet else None
    graded, standings, report = gathered(course, lab, output, partial)
    if sheet and target:
        cells = _filled(course, lab, standings, sheet, target, report, missing_as_zero)
        content = sheet.table.sheet.filled(cells)
        report.notes += sheet.table.sheet.notes
    else:
        content = lab_sheet(course, graded, standings, report, details, missing_as_zero)
    _tally(report, standings)
    files.write(output, content)
    if feedback:
        files.write(feedback, feedback_zip.pack(course, lab, report.scored))
        report.notes.append(f"The feedback of those who got a score is in {feedback}.")
        report.notes += feedback_zip.left_out(course, lab, report.scored)
    return report


def export_all(
    course: Course,
    output: Path,
    partial: bool = False,
    missing_as_zero: bool = False,
    template: Path | None = None,
    columns: Sequence[str] = (),
    encoding: str | None = None,
) -> dict[str, Exported]:
    """One sheet for the term. Returns what became of each lab that is in it.

    Each of `columns` reads "LAB=NAME".
    """
    if columns and not template:
        raise CardlabError(NO_TEMPLATE)
    with open_gradebook(course) as db:
        graded = {lab for (lab,) in db.execute("SELECT DISTINCT lab FROM cardlab_result")}
    labs = [lab for lab in course.labs if lab in graded]
    if not labs:
        raise CardlabError("No lab has been graded; run `cardlab grade LAB` first.")
    _check_output(course, output, template, labs[0])
    if template:
        roster, reports = read_roster(template, labs[0], encoding), {}
        cells: dict[tuple[Row, int], str] = {}
        for lab, column in find_columns(course, roster, labs, columns).items():
            _, standings, reports[lab] = gathered(course, lab, output, partial)
            cells |= _filled(course, lab, standings, roster, column, reports[lab], missing_as_zero)
            _tally(reports[lab], standings)
        content, notes = roster.table.sheet.filled(cells), roster.table.sheet.notes
    else:
        (content, reports), notes = term_sheet(course, labs, output, partial, missing_as_zero), []
    named = {text.partition("=")[0].strip() for text in columns if not text.strip().endswith("=")}
    reports[next(reversed(reports))].notes += notes + [
        f"{lab} has not been graded, so it is left out."
        for lab in course.labs
        if lab not in graded and (lab in named or course.students(lab))
    ]
    files.write(output, content)
    return reports


def _tally(report: Exported, standings: list[Standing]) -> None:
    report.scored = [s.student for s in standings if s.student not in report.left]
    report.so_far = {s: why for s, why in report.so_far.items() if s not in report.left}


def _check_output(course: Course, output: Path, template: Path | None, lab: str) -> None:
    check_private(course, output)
    # Blackboard calls its tab-separated text .xls.
    own = [".xls"] if template and template.suffix.lower() == ".xls" else []
    if output.is_dir() or output.suffix.lower() not in (".csv", ".tsv", ".txt", *own):
        raise CardlabError(f"The export is a CSV file, and {output} is not; try -o grades.csv.")
    if not output.exists():
        return
    precious = bool(template and template.exists() and output.samefile(template))
    if not template and not output.read_bytes().startswith(",".join(PLAIN_HEADER[:2]).encode()):
        with suppress(CardlabError):
            precious = read_roster(output, lab).kind != "class list"
    if precious:
        raise CardlabError(
            f"{output} is the LMS's own sheet, and export does not overwrite that; "
            "give it as --template, and a new name after -o."
        )


def _filled(
    course: Course,
    lab: str,
    standings: list[Standing],
    roster: Roster,
    column: Column,
    report: Exported,
    missing_as_zero: bool,
) -> dict[tuple[Row, int], str]:
    """The cells to write."""
    students = _match(course, lab, roster)
    by_id = {standing.student: standing for standing in standings}
    untied = by_id.keys() - students.values()
    # Somebody whom only this sheet knows goes by its id for them.
    ids = {person: students.get(person, person.keys[0]) for person in roster.people.values()}
    absences = Absences(course, lab, {student: person for person, student in ids.items()})
    sheet, changed, listed = roster.table.sheet, [], listings(roster)
    groups = groups_of(course, lab)
    cells: dict[tuple[Row, int], str] = {}
    for row, person in roster.people.items():
        cells |= {
            (row, c): as_text(row[c]) for c in roster.name_columns if as_text(row[c]) != row[c]
        }
        student, (_, said) = ids[person], listed.get(person.keys[0], (None, Listed()))
        before, standing = row[column.index], by_id.get(student)
        if not standing:
            if person.name != CANVAS_TEST_STUDENT and student in absences.absent:
                is_blank = not before.strip("-") or number(before) == 0
                # A hand-in that is tied to no row may be that of somebody whom we never met.
                as_zero = missing_as_zero and is_blank and (person in students or not untied)
                if note_absent(report, absences, student, as_zero, said):
                    cells[row, column.index] = column.written(0, 1)
        elif standing.penalty and _is_new(course, lab, groups.get(student, student), said):
            report.left[student] = (
                f"{sheet.name} has a new extension; give it to `cardlab collect` as --roster"
            )
        elif before.upper() in ("EX", "EXEMPT"):
            report.left[standing.student] = f"excused ({before}) in the sheet"
        elif standing.student not in report.left:
            if not standing.maximum:
                raise CardlabError(f"{lab} has no points to scale; give its tests some.")
            score = cells[row, column.index] = column.written(standing.total, standing.maximum)
            if before not in ("", "Needs Grading") and number(before) != number(score):
                changed.append(f"{standing.student} ({before} to {score})")
            if roster.kind == "Moodle" and standing.total > standing.maximum:
                report.notes.append(f"Moodle will skip {standing.student}: {score} is too high.")
    for student in sorted(untied):
        report.left[student] = f"no row of {sheet.name} is theirs by id, user name or email"
    if changed:
        report.notes.append(f"Scores that the sheet had were replaced: {', '.join(changed)}.")
    if roster.kind == "Moodle" and (sheet.encoding, sheet.separator) != ("utf-8", ","):
        report.notes.append("Moodle imports UTF-8 with commas, which the template was not.")
    report.notes += [REGRADE] if roster.kind == "Moodle" else []
    report.column = column.title
    return cells


def _is_new(course: Course, lab: str, student: str, said: Listed) -> bool:
    """Whether the worksheet gives a later due date than the one that was collected."""
    known = stored_listed(course, lab, student).due
    return bool(said.due and (not known or said.due > known.replace(tzinfo=None)))


def _match(course: Course, lab: str, roster: Roster) -> dict[Person, str]:
    """The student for each row, matched by ids and never by name."""
    present = course.students(lab)
    labels = [label(course.folder("submitted", student, lab)) for student in present]
    senders = [Person((a.key,), "", m[1]) for a in labels if (m := MOODLE.match(a.prefix))]
    name = roster.table.sheet.name
    if not roster.belongs_with(senders):
        raise CardlabError(
            f"{name} is the worksheet of another assignment; download the one for {lab}. "
            "For a group assignment, give it to `cardlab collect` as --roster first."
        )
    with open_gradebook(course) as book:
        known = Directory(course, book)
    students = {p: known.in_lab(s, lab) for p, s in known.match(roster.people.values()).items()}
    if set(students.values()).isdisjoint([*present, *groups_of(course, lab)]):
        raise CardlabError(
            f"Nobody in {name} handed in {lab}; check that it is this course's sheet, "
            "and give it to `cardlab collect` as --roster."
        )
    return students
