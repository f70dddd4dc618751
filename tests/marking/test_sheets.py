"""`cardlab marks export` and `import`."""

import csv
import io
from pathlib import Path

import pytest
from openpyxl import load_workbook

from courses import LAB, SOLVED, hand_in, mark_by_hand, standings
from marked import MODEL


@pytest.fixture
def exported(graded, cardlab):
    def run(*options):
        done = cardlab("marks", "export", LAB, "-o", "out.csv", *options)
        assert done.exit_code == 0, done.output
        with open("out.csv", encoding="utf-8-sig", newline="") as sheet:
            return {(row["student"], row["question"]): row for row in csv.DictReader(sheet)}

    return run


@pytest.fixture
def imported(cardlab):
    def run(rows, encoding="utf-8", above="", **dialect):
        rows, text = list(rows), io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
        Path("back.csv").write_bytes((above + text.getvalue()).encode(encoding))
        return cardlab("marks", "import", LAB, "back.csv", "--as", "helper")

    return run


def by_hand(root):
    marks = {(s, at[1]): m for s, now in standings(root).items() for at, m in now.marks.items()}
    return {place: (m.score, m.comment) for place, m in marks.items() if m.by_hand}


def test_a_sheet_has_each_unmarked_answer_as_text_and_the_guide(graded, exported):
    mark_by_hand(graded, "ada", "why", 1)
    rows = exported()
    assert len(rows) == 10 and ("ada", "why") not in rows and ("ed", "compare") not in rows
    assert rows["007", "compare"]["answer"] == "'=Zoë's “answer”; with, commas"
    assert {(row["score"], row["comment"]) for row in rows.values()} == {("", "")}
    assert sum(MODEL in row["guide"] for row in rows.values()) == 1


def test_shares_are_stable_and_do_not_overlap(graded, exported, cardlab):
    shares = [set(exported("--share", f"{n}/3")) for n in (1, 2, 3)]
    assert sorted(row for share in shares for row in share) == sorted(exported())
    assert sum(map(bool, shares)) > 1
    mark_by_hand(graded, "ada", "why", 1)
    hand_in(graded, "aaron")
    assert cardlab("grade", LAB).exit_code == 0
    for n, share in enumerate(shares, 1):
        assert set(exported("--share", f"{n}/3")) - {("aaron", "why")} == share - {("ada", "why")}
    assert "--share 2/4" in cardlab("marks", "export", LAB, "-o", "x.csv", "--share", "5/4").output


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"encoding": "cp1252", "delimiter": ";", "above": "Marks, week 3\r\n;;\r\n"},
        {"encoding": "utf-16", "delimiter": "\t", "quoting": csv.QUOTE_ALL},
    ],
)
def test_a_sheet_comes_back_as_a_spreadsheet_saves_it(graded, exported, imported, saved):
    rows = exported()
    rows["007", "compare"] |= {"student": "7", "score": "2,5", "comment": "'- Très bien,\nZoë"}
    rows["ada", "why"] |= {"score": "0"}
    shuffled = [{k.title(): row[k] for k in sorted(row)} for row in reversed(rows.values())]
    assert "Imported 2 marks" in imported(shuffled, **saved).output
    assert "Très bien" in (graded / "feedback" / "007" / LAB / "index.html").read_text("utf-8")
    assert by_hand(graded) == {
        ("007", "compare"): (2.5, "- Très bien,\nZoë"),
        ("ada", "why"): (0, ""),
    }
    assert "Imported 0 marks" in imported(shuffled, **saved).output


def test_one_bad_row_stops_all_and_each_is_named(graded, exported, imported, cardlab):
    rows = {place: row | {"score": "1"} for place, row in exported().items()}
    rows["ada", "compare"]["score"] = "45"
    rows["ada", "why"]["score"] = "1-Feb"
    rows["bo", "why"] |= {"score": "", "comment": "Hm."}
    rows["007", "why"]["answer"] = rows["di", "why"]["answer"]
    rows["di", "why"]["comment"] = "#NAME?"
    rows["ed", "why"]["key"] = "k1"
    mark_by_hand(graded, "cy", "why", 2)
    hand_in(graded, "di", SOLVED | {"compare": "New.", "why": "Because, says di."})
    assert cardlab("grade", LAB).exit_code == 0
    done = imported([*rows.values(), rows["cy", "compare"] | {"score": "2"}])
    causes = {
        "ada, compare": "45 is over the maximum of 4",
        "ada, why": "'1-Feb' is not a score",
        "bo, why": "a comment but no score",
        "007, why": "another row's answer",
        "di, why": "formula",
        "ed, why": "not that of an answer",
        "cy, why": "given 2 outside cardlab",
        "di, compare": "The answer has changed",
        "cy, compare": "twice",
    }
    said = {line.strip().split(", key")[0]: line for line in done.output.splitlines()[1:]}
    assert done.exit_code == 1 and said.keys() == causes.keys()
    assert all(cause in said[row] for row, cause in causes.items())
    assert by_hand(graded) == {("cy", "why"): (2, "")}


def test_a_filled_in_sheet_is_never_overwritten(graded, exported, imported, cardlab):
    rows = exported("--hide-names")
    assert {student for student, _ in rows} == {""}
    assert imported([row | {"score": "1"} for row in rows.values()]).exit_code == 0
    before = Path("back.csv").read_bytes()
    assert "name a new file" in cardlab("marks", "export", LAB, "-o", "back.csv").output
    assert Path("back.csv").read_bytes() == before
    assert "helper, from back.csv" in cardlab("marks", "history", LAB).output


@pytest.mark.parametrize(("encoding", "comment"), [("cp1250", "Dobře"), ("cp932", "良い答え")])
def test_an_assumed_encoding_is_named_and_can_be_corrected(
    graded, exported, imported, cardlab, encoding, comment
):
    row = exported()["ada", "why"] | {"score": "1", "comment": comment, "guide": ""}
    said = imported([row], encoding).output
    assert "back.csv is not UTF-8, so it was read as" in said and "--encoding" in said
    assert encoding != "cp1250" or "cp1252, which gives Dobøe." in said

    def again(*options):
        return cardlab("marks", "import", LAB, "back.csv", *options).output

    assert "is no encoding" in again("--encoding", "czech")
    assert "is not in ascii" in again("--encoding", "ascii")
    assert again("--encoding", encoding) == "Imported 1 mark.\n"
    assert "Nothing was imported" in again()
    assert by_hand(graded) == {("ada", "why"): (1, comment)}
    mark_by_hand(graded, "ada", "why", 1, "Très bien")
    assert "Nothing was imported" in again("--encoding", encoding)


def test_a_workbook_goes_out_and_comes_back(graded, cardlab):
    hand_in(graded, "di", SOLVED | {"why": "=1+1 \x1b[0m", "compare": "#N/A"})
    assert cardlab("grade", LAB).exit_code == 0
    assert cardlab("marks", "export", LAB, "-o", "out.xlsx").exit_code == 0
    book = load_workbook("out.xlsx")
    rows = {(row[1].value, row[2].value): row for row in book.active.iter_rows(min_row=2)}
    assert {cell.data_type for row in rows.values() for cell in row if cell.value} == {"s"}
    rows["007", "compare"][5].value, rows["007", "compare"][6].value = 2.5, "- Dobře,\n良い"
    rows["di", "why"][5].value = "0,5"
    book.save("out.xlsx")
    assert cardlab("marks", "import", LAB, "out.xlsx").output.startswith("Imported 2 marks.")
    assert by_hand(graded) == {
        ("007", "compare"): (2.5, "- Dobře,\n良い"),
        ("di", "why"): (0.5, ""),
    }
    assert "name a new file" in cardlab("marks", "export", LAB, "-o", "out.xlsx").output


@pytest.mark.parametrize(
    "words",
    [
        f"marks export {LAB} -o marks.csv",
        f"answers {LAB} -o answers",
        f"export {LAB} -o grades.csv",
        "export --all -o grades.csv",
        f"export {LAB} -o ../../grades.csv --feedback feedback.zip",
    ],
)
def test_grades_and_guides_are_not_written_among_what_students_get(
    graded, cardlab, monkeypatch, words
):
    monkeypatch.chdir(graded / "source" / LAB)
    before = sorted(Path().iterdir())
    done = cardlab(*words.split())
    assert done.exit_code == 1 and "Students receive what is in source/" in done.output
    assert sorted(Path().iterdir()) == before
