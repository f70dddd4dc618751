"""Sheets for helpers who mark elsewhere: unmarked answers out, scores and comments back in."""

import io
import re
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cardlab import files
from cardlab.course import Course, check_private
from cardlab.errors import CardlabError
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.marks import Given, batch
from cardlab.gradebook.questions import Question, with_changes
from cardlab.gradebook.update import refresh
from cardlab.lms.sheets import Sheet, as_csv, as_text, read_sheet
from cardlab.marking.answers import Answer, Answers, marker_of
from cardlab.marking.share import Share
from cardlab.text import count, points
from cardlab.views.written import EMBEDDED, as_typed

HEADER = ("key", "student", "question", "answer", "maximum", "score", "comment", "guide")
NEEDED = ("key", "score", "comment")
WIDTHS = (26, 16, 18, 70, 10, 8, 45, 70)  # of a workbook's columns, in characters
PICTURE = "[This answer has a picture. Mark it in `cardlab mark`, which shows it.]\n"
LONGEST_CELL = 32_000  # about all that a spreadsheet's cell holds
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|ERROR!)|Err:\d+")


@dataclass(frozen=True)
class Entry:
    """An answer as one row of a sheet."""

    question: Question
    answer: Answer
    key: tuple[str, ...]  # digests: whose answer to what, its text, and its mark so far

    @property
    def shown(self) -> str:
        text = self.answer.written.text
        has_picture = self.answer.written.pictures or EMBEDDED.search(text)
        return as_text(((PICTURE if has_picture else "") + as_typed(text))[:LONGEST_CELL])


def _entries(db: sqlite3.Connection, lab: str) -> dict[str, Entry]:
    answers, entries = Answers(lab), {}
    answers.update(db)
    for question in answers.written:
        for answer in answers.to(db, question):
            # The letter keeps a spreadsheet from reading a key as a number or a date.
            whose = "k" + files.digest([lab, question.id, answer.student])[:12]
            mark = files.digest([repr((answer.given, question.maximum))])[:6]
            entries[whose] = Entry(question, answer, (whose, answer.written.key[:6], mark))
    return entries


def export_sheet(
    course: Course,
    lab: str,
    output: Path,
    share: str = "1/1",
    hide_names: bool = False,
    section: str | None = None,
) -> int:
    """Write this share of the unmarked answers. Returns how many it has."""
    own, shares = _share(share)
    _check_output(output)
    check_private(course, output)
    rows, guided = [], set()
    with open_gradebook(course) as db:
        wanted = Share(db, course, lab, section)
        for entry in _entries(db, lab).values():
            question, student = entry.question, entry.answer.student
            if not wanted.has(entry.answer):
                continue
            # By the student alone, so that no mark or late hand-in moves anyone to another share.
            if entry.answer.given.waiting and int(files.digest([student]), 16) % shares == own - 1:
                guide = "" if question.id in guided else _guide(with_changes(db, lab, question))
                guided.add(question.id)
                names = as_text("" if hide_names else student), as_text(question.id)
                figures = points(question.maximum), "", ""
                rows.append(["-".join(entry.key), *names, entry.shown, *figures, as_text(guide)])
    files.write(output, WRITERS[output.suffix.lower()]([list(HEADER), *rows]))
    return len(rows)


def _as_workbook(rows: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment

    book, packed = Workbook(), io.BytesIO()
    tab = book.worksheets[0]
    tab.freeze_panes = "A2"
    for line, row in enumerate(rows, 1):
        for place, text in enumerate(row):
            cell = tab.cell(line, place + 1, re.sub(NOT_IN_XML, "\ufffd", text))
            # As text, a comment that starts with "-" is no formula, and a score of 1.5 no date.
            cell.data_type, cell.number_format = "s", "@"
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            tab.column_dimensions[cell.column_letter].width = WIDTHS[place]
    book.save(packed)
    return packed.getvalue()


WRITERS = {".csv": as_csv, ".xlsx": _as_workbook}


def _share(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,4}) */ *(\d{1,4})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise CardlabError(f"{text!r} is not a share; the second of four is --share 2/4.")
    return int(found[1]), int(found[2])


def _check_output(output: Path) -> None:
    if output.is_dir() or output.suffix.lower() not in WRITERS:
        raise CardlabError(f"{output} is neither an .xlsx nor a CSV file; try -o marks.xlsx.")
    if not output.exists() or not output.stat().st_size:
        return
    with suppress(CardlabError):
        if not any(row["score"] or row["comment"] for row in _read(read_sheet(output))):
            return
    raise CardlabError(
        f"{output} exists, and is not an unfilled sheet of answers; name a new file."
    )


def _guide(question: Question) -> str:
    items = "\n".join(f"[{points(item.points)}] {item.criterion}" for item in question.items)
    model = question.model_answer and f"Model answer: {question.model_answer}"
    return "\n\n".join(filter(None, [question.asked, model, items, question.notes]))


def _read(sheet: Sheet) -> list[dict[str, str]]:
    """The rows below the header, by column. "beyond" is whatever is right of the last one."""
    rows = sheet.rows
    for place, header in enumerate(rows):
        titles = [cell.text.casefold() for cell in header.cells]
        if all(name in titles for name in NEEDED):
            if twice := next((name for name in NEEDED if titles.count(name) > 1), None):
                raise CardlabError(f"{sheet.name} has two columns called {twice}; keep one.")
            columns = {name: titles.index(name) if name in titles else None for name in HEADER}
            return [
                {name: row[column] for name, column in columns.items()}
                | {"beyond": "".join(cell.text for cell in row.cells[len(titles) :])}
                for row in rows[place + 1 :]
                if row[columns["key"]].casefold() != "key"
            ]
    raise CardlabError(
        f"{sheet.name} lacks one of the columns {', '.join(NEEDED)}; "
        "fill in the sheet that `cardlab marks export` writes, and keep its columns."
    )


def import_sheet(
    course: Course, lab: str, path: Path, who: str, encoding: str | None = None
) -> tuple[int, int, int]:
    """Take all of a sheet's marks, or none. Returns how many were new, known, and left empty."""
    sheet = read_sheet(path, encoding)
    rows = _read(sheet)
    filled = [row for row in rows if row["score"] or row["comment"]]
    with open_gradebook(course) as db, batch(db, lab, f"{who}, from {path.name}") as made:
        entries, problems = _entries(db, lab), []
        texts = {entry.shown.strip() for entry in entries.values()}
        marks: dict[str, Given] = {}
        for row in filled:
            key = row["key"].casefold().split("-")
            entry = entries.get(key[0]) if len(key) == 3 else None
            try:
                if entry is None:
                    raise CardlabError(f"Its key is not that of an answer to {lab}.")
                if (
                    row["answer"] in texts
                    and key[1] == entry.key[1]
                    and row["answer"] != entry.shown.strip()
                ):
                    raise CardlabError("It shows another row's answer; sort all columns together.")
                given = _mark(db, lab, entry, row, sheet)
                if marks.setdefault(key[0], given) != given:
                    raise CardlabError("It appears twice in the sheet, with different marks.")
            except CardlabError as error:
                where = (row["student"], row["question"], f"key {row['key'] or 'missing'}")
                problems.append(f"  {', '.join(filter(None, where))}: {error}")
        if problems:
            raise CardlabError(
                f"Nothing was imported. Fix {count(len(problems), 'row')} of {path.name}, "
                "or empty their score and comment, and import it again:\n" + "\n".join(problems)
            )
        new = [
            (entries[k], given) for k, given in marks.items() if given != entries[k].answer.given
        ]
        for entry, given in new:
            made.give(entry.question.id, entry.answer.slot, given)
    refresh(course, lab, sorted(made.students))
    return len(new), len(marks) - len(new), len(rows) - len(filled)


def _mark(
    db: sqlite3.Connection, lab: str, entry: Entry, row: dict[str, str], sheet: Sheet
) -> Given:
    if row["beyond"]:
        raise CardlabError("It has more cells than the header; put text with commas in quotes.")
    if not row["score"]:
        raise CardlabError("It has a comment but no score.")
    if FORMULA_ERROR.fullmatch(row["comment"]):
        raise CardlabError("The spreadsheet took its comment for a formula; start it with a word.")
    score, now = entry.question.score(row["score"]), entry.answer.given
    comment = re.sub(r"^'(?=[-+=@])", "", row["comment"]).replace("\r\n", "\n")
    _, text, mark = row["key"].casefold().split("-")
    if text not in (entry.key[1], entry.answer.written.words_key[:6]):
        raise CardlabError("The answer has changed since the sheet was written.")
    if (score, comment, False) == (now.score, now.comment, now.waiting):
        return now
    misread = score == now.score and not sheet.assumed and _is_misread(now.comment, comment, sheet)
    if mark != entry.key[2] and not misread:
        since = marker_of(db, lab, entry.question, entry.answer.slot)
        raise CardlabError(f"It was marked, or its maximum changed, since the export. {since}.")
    # A comment that was there before any score is not in the sheet, so nobody meant to drop it.
    return Given(score, comment or (now.comment if now.score is None else ""))


def _is_misread(stored: str, comment: str, sheet: Sheet) -> bool:
    """Whether `stored` is this comment, from an import in a wrong encoding: "Dobøe" for "Dobře"."""
    spellings = comment, comment.encode(sheet.encoding).decode("latin-1")
    outlines = (spelling.encode("ascii", "replace") for spelling in spellings)
    return not stored.isascii() and stored.encode("ascii", "replace") in outlines
