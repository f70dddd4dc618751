"""Reading the names in a download, and the sheets: no course is needed."""

import csv
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cardlab.errors import CardlabError
from cardlab.lms.dates import read_time
from cardlab.lms.names import PLAIN, Clues, recognise
from cardlab.lms.roster import read_roster
from cardlab.lms.sheets import number, read_sheet
from cardlab.lms.template import find_column
from cardlab.people import file_name
from sheets import BRIGHTSPACE, CANVAS, FRENCH, GERMAN, MOODLE

NB = "1_card.ipynb"
ADA = "Ada Quillfeather"
WHEN = "attempt_2026-03-02-09-15-42"
MARCH = "Mar 2, 2026 915 AM"


def read(*paths, **clues):
    kind, entries = recognise(list(paths), Clues("lab1", ["lab1", "lab2"], ["1_card"], **clues))
    return kind, [(entry.sender.wanted_id, entry.file) for entry in entries.values()]


@pytest.fixture
def sheet(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return saved


@pytest.mark.parametrize("wrapper", ["", "Downloads/week 1/"])
@pytest.mark.parametrize(
    "path, kind, student, file",
    [
        (f"quillada_4101_900017_{NB}", "Canvas", "quillada_4101", NB),
        ("bo_LATE_4102_900044_1_card-2.ipynb", "Canvas", "bo_4102", "1_card-2.ipynb"),
        (f"LATE_anon_Xk3Pq_900051_{NB}", "Canvas", "anon_Xk3Pq", NB),
        ("tansleycy_4103_text.html", "Canvas", "tansleycy_4103", "text.html"),
        ("cy_2_LATE_4103_link.html", "Canvas", "cy_2_4103", "link.html"),
        ("cy_4103_900017_text.html", "Canvas", "cy_4103", "text.html"),
        (f"núñez_2_4101_900017_{NB}", "Canvas", "núñez_2_4101", NB),
        ("ada_4101_900017_20260302_x.ipynb", "Canvas", "ada_4101", "20260302_x.ipynb"),
        (f"ada_7_12_{NB}", "Canvas", "ada_7", NB),
        (f"{ADA}_7301_assignsubmission_file_/{NB}", "Moodle", "ada_quillfeather_7301", NB),
        (f"{ADA}_7301_assignsubmission_file/{NB}", "Moodle", "ada_quillfeather_7301", NB),
        (f"{ADA}_7301_assignsubmission_file_{NB}", "Moodle", "ada_quillfeather_7301", NB),
        ("Bo_7_assignsubmission_file_a_1_2_b.ipynb", "Moodle", "bo_7", "a_1_2_b.ipynb"),
        (f"Homework 1_a_quill_{WHEN}_{NB}", "Blackboard", "a_quill", NB),
        (f"Homework 1_aquill_{WHEN}.txt", "Blackboard", "aquill", "receipt.txt"),
        (f"Opdracht 1_aquill_poging_2026-03-02-09-15-42_{NB}", "Blackboard", "aquill", NB),
        (f"作业_aquill_尝试_2026-03-02-09-15-42_{NB}", "Blackboard", "aquill", NB),
        (f"52002-8800 - klark Kim Lark - {MARCH}/{NB}", "Brightspace", "klark", NB),
        (f"52003-8800 - N0122026 - Lu Martin - {MARCH} - {NB}", "Brightspace", "N0122026", NB),
        (f"52004-8800 - van Dijk Bo - {MARCH}/{NB}", "Brightspace", "van_dijk_bo_52004", NB),
        (
            f"52001-8800 - Ada Q - {MARCH} - a - b.ipynb",
            "Brightspace",
            "ada_q_52001",
            "a - b.ipynb",
        ),
        (f"52001-8800 - Ada Q - {MARCH}/{NB}", "Brightspace", "ada_q_52001", NB),
    ],
)
def test_a_name_is_read(wrapper, path, kind, student, file):
    assert read(wrapper + path) == (kind, [(student, file)])


def test_the_class_or_the_roster_settles_which_numbers_are_canvas_ids():
    odd = "class_2026_4101_900017_mine.ipynb"
    wanted = ("class_2026_4101", "mine.ipynb")
    assert read(odd, f"bo_4102_900018_{NB}", f"cy_4103_900019_{NB}")[1][0] == wanted
    assert read(odd, keys={"canvas:4101"})[1] == [wanted]


def test_a_blackboard_title_may_hold_underscores():
    paths = [f"Lab_1_a_quill_{WHEN}_{NB}", f"Lab_1_bo_{WHEN}_{NB}"]
    assert read(*paths)[1] == [("a_quill", NB), ("bo", NB)]
    assert read(paths[0], receipts={"a_quill": ADA})[1] == [("a_quill", NB)]


@pytest.mark.parametrize(
    "paths",
    [
        ["ada/x_1_2_y.ipynb", "bo/y.ipynb"],
        ["class/ada/x_1_2_y.ipynb", "class/bo/y.ipynb", "class/notes.txt"],
        ["submitted/ada/lab1/x_1_2_y.ipynb", "submitted/bo/lab1/y.ipynb"],
        ["ada/lab1/x_1_2_y.ipynb", "bo/lab1/y.ipynb", "bo/lab2/z.ipynb", "cy/", "cy/lab2/z.ipynb"],
    ],
)
def test_a_folder_per_student(paths):
    assert read(*paths) == (PLAIN, [("ada", "x_1_2_y.ipynb"), ("bo", "y.ipynb")])


def test_one_students_folders_are_not_a_class():
    assert read(f"ada/lab1/{NB}", "ada/lab2/x.ipynb") == (PLAIN, [("ada", NB)])
    assert {s for s, _ in read(f"ada/{NB}", "ada/old/x.ipynb", "ada/data/y.csv")[1]} == {"ada"}


@given(st.lists(st.text("a1_-/. ", max_size=24) | st.text(max_size=300), max_size=4))
def test_any_names_give_safe_folders(paths):
    for student, _ in read(*paths)[1]:
        name = file_name(student)
        assert name and name[0] != "." and "/" not in name and len(name.encode()) < 255


@pytest.mark.parametrize(
    "text, time",
    [
        (MARCH, (3, 2, 9, 15)),
        ("Dec 12, 2026 1205 AM", (12, 12, 0, 5)),
        ("Sep 2, 2026 1205\u202fPM", (9, 2, 12, 5)),
        ("02 March 2026 2115", (3, 2, 21, 15)),
        ("Monday, 2 March 2026, 11:40 PM", (3, 2, 23, 40)),
        ("Montag, 2. März 2026, 09:15", (3, 2, 9, 15)),
        ("mar., 7 de abril de 2026, 09:15", (4, 7, 9, 15)),
        ("2. Ma\u0308rz 2026, 09:15", (3, 2, 9, 15)),
        ("2026-03-02 09:15", (3, 2, 9, 15)),
        ("02/03/2026 09:15", None),
        ("2 March 2026", None),
        ("31 February 2026, 09:15", None),
        ("-", None),
    ],
)
def test_times(text, time):
    assert read_time(text) == (time and datetime(2026, *time))


def test_numbers_with_either_decimal_mark():
    texts = ["10", "8,5", "1.000,50", "1,000.50", "1,000", "EX", "nan", ""]
    assert [number(text) for text in texts] == [10, 8.5, 1000.5, 1000.5, None, None, None, None]


@given(
    st.lists(st.lists(st.text('aé ,;"\n=', max_size=5), min_size=2, max_size=2), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_filling_a_cell_changes_no_other_byte(tmp_path_factory, rows, separator, encoding, ending):
    def written(score):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator=ending)
        writer.writerows([["a", "b", "c"], ["é", score, "z"], *(["x", *row] for row in rows)])
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.mktemp("sheet") / "sheet.csv"
    path.write_bytes(written(""))
    found = read_sheet(path)
    assert found.filled({(found.rows[1], 1): "8,50"}) == written("8,50")


def test_a_short_row_is_lengthened(sheet):
    found = read_sheet(sheet("a,b,c\nx\n"))
    assert found.filled({(found.rows[1], 2): "1"}) == b"a,b,c\nx,,1\n"


@pytest.mark.parametrize(
    "text",
    [
        CANVAS,
        "\ufeffGrades, week 1\n\n" + CANVAS.replace("\n", "\r\n\r\n"),
        "Student;ID;HW (1)\nPoints Possible;;25,00\nQuillfeather, Ada;4101;\n",
        "LastName,FirstName,ID,HW (1)\nPoints Possible,,,25\nQuillfeather,Ada,4101,\n",
    ],
)
def test_a_canvas_sheet(sheet, text):
    roster = read_roster(sheet(text), "lab1")
    ada = next(iter(roster.people.values()))
    assert (roster.kind, ada.keys[0], ada.name) == ("Canvas", "canvas:4101", ADA)
    column = find_column(roster, "homework 1" if "Homework" in text else None, "lab1")
    assert column.written(1, 3) == ("8,33" if ";" in text else "8.33")


@pytest.mark.parametrize(
    "text, title, third",
    [
        (MOODLE, "Grade", "8.33"),
        ("Who,,,,,Points\n" + MOODLE, "Grade", "8.33"),
        (GERMAN, "Bewertung", "8,33"),
        (FRENCH, "Note", "8,33"),
    ],
)
def test_a_moodle_sheet_in_any_language(sheet, text, title, third):
    roster = read_roster(sheet(text), "lab1")
    ada = next(iter(roster.people.values()))
    assert (ada.keys, ada.name) == (("moodle:lab1:7301", "account:ada@example.edu"), ADA)
    assert roster.handed_in()["moodle:lab1:7301"] == datetime(2026, 3, 2, 9, 15)
    column = find_column(roster, None, "lab1")
    assert (column.title, column.written(1, 3)) == (title, third)


@pytest.mark.parametrize(
    "text",
    [
        '"Last Name","First Name","Username","Student ID"\n"Quillfeather","Ada","aquill","1"\n',
        "OrgDefinedId,Username,Last Name,First Name\n#1,#aquill,Quillfeather,Ada\n",
        "id\tname\naquill\tAda Quillfeather\n",
    ],
)
def test_a_class_list(sheet, text):
    [ada] = read_roster(sheet(text, "utf-16"), "lab1").people.values()
    assert (ada.keys[0], ada.wanted_id, ada.name) == ("account:aquill", "aquill", ADA)


@pytest.mark.parametrize("wanted", [None, "lab 1", "Lab 1 Points Grade"])
def test_a_brightspace_sheet(sheet, wanted):
    roster = read_roster(sheet(BRIGHTSPACE), "lab1")
    column = find_column(roster, wanted, "lab1")
    assert (roster.kind, column.index, column.written(1, 4)) == ("Brightspace", 5, "5.00")


def test_a_workbook_reads_as_its_csv_does(sheet, tmp_path):
    book = Workbook()
    book.active.append(["Grades"])
    for row in csv.reader(CANVAS.splitlines()):
        book.active.append([cell or None if number(cell) is None else number(cell) for cell in row])
    book.create_sheet("Notes", 0).append(["Not yet checked"])
    book.save(tmp_path / "sheet.xlsx")
    ours, theirs = (read_roster(path, "lab1") for path in (tmp_path / "sheet.xlsx", sheet(CANVAS)))
    assert list(ours.people.values()) == list(theirs.people.values())
    column = find_column(ours, "Homework 1", "lab1")
    filled = ours.table.sheet.filled(
        {(next(iter(ours.people)), column.index): column.written(1, 2)}
    )
    assert b'"Quillfeather, Ada",4101,S0001,aquill,Lab A,12.50,4,85\r\n' in filled
    book["Notes"].append(["aquill", "ill"])
    book.save(tmp_path / "sheet.xlsx")
    with pytest.raises(CardlabError, match="several tables"):
        read_sheet(tmp_path / "sheet.xlsx")


def test_a_byte_of_no_known_encoding_is_kept(tmp_path):
    (tmp_path / "sheet.csv").write_bytes(b"a,b\n\x81\xe9,\n")
    found = read_sheet(tmp_path / "sheet.csv")
    assert found.filled({(found.rows[1], 1): "1"}) == b"a,b\n\x81\xe9,1\n"


def test_lines_that_hold_no_data_are_no_students(sheet, tmp_path):
    assert len(read_roster(sheet("```csv\nUsername,Name\naquill,Ada Q\n```\n"), "x").people) == 1
    (tmp_path / "pairs.csv").write_text("sep=;\naquill;bmarrow\n")
    assert [row[0] for row in read_sheet(tmp_path / "pairs.csv").rows] == ["aquill"]


def test_a_shared_address_identifies_nobody(sheet):
    people = read_roster(sheet(MOODLE.replace("bo@", "ada@")), "lab1").people.values()
    assert [len(person.keys) for person in people] == [1, 1, 2]


@pytest.mark.parametrize(
    "text, column, message",
    [
        ("", None, "lists no students"),
        ("PK\3\4", None, "not a CSV file"),
        (CANVAS + '"Cut, Off', None, "Line 8 .* not closed"),
        (CANVAS.replace("4102", "4101"), None, "Line 5 .* gives Bo Marrowby the id of Ada"),
        (CANVAS.replace("4102", "4.1E+03"), None, "Line 5 .* for an ID"),
        (CANVAS.replace("4101", "4.1E+03"), None, "Line 4 .* for an ID"),
        (CANVAS, None, r"several assignments; give --column one of 'Homework 1 \(5501\)', 'Quiz"),
        (CANVAS, "Current Score", "no assignment called"),
        (CANVAS.replace("Quiz", "Homework 1"), "Homework 1", "several assignments called"),
        (CANVAS.replace("25.00", "0.00"), "Homework 1", "'0.00' as the maximum"),
        (CANVAS.replace("25.00", ""), "Homework 1", "nothing as the maximum"),
        (MOODLE.replace("25.00", "10.00", 1), None, "'10.00' and '25.00' as the maximum"),
        (MOODLE.replace(",Grade,", ",").replace(",,25", ",25"), None, "words in 'Status'"),
        (MOODLE, "Status", "go in 'Grade'"),
        ("id,name\nada,Ada\n", None, "neither Canvas"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_cause(sheet, text, column, message):
    with pytest.raises(CardlabError, match=message):
        find_column(read_roster(sheet(text), "lab1"), column, "lab1")
