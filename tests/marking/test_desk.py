"""What the marking page's requests do to the gradebook and to feedback."""

import asyncio

import pytest
from nbgrader.api import Gradebook

from cardlab.errors import CardlabError
from cardlab.files import contents
from cardlab.marking.desk import ConflictError
from courses import LAB, RIGHT, SOLVED, WRONG, edit, hand_in, mark_by_hand, standings
from marked import MODEL, Marker

WORDS = [
    "You said where each scale starts.",
    "You compared the degrees.",
    "You found where they meet.",
]


@pytest.fixture
def first(graded):
    return Marker(graded)


def mark(root, student, name="compare"):
    return standings(root)[student].marks["1_convert", name]


def feedback(root, student):
    return (root / "feedback" / student / LAB / "index.html").read_text("utf-8")


def test_items_make_the_score_and_reach_feedback_without_the_model_answer(graded, first):
    first.save(first.look("ada"), 1, half=[3], comment="Say <how>.")
    page = feedback(graded, "ada")
    assert WORDS[0] in page and f"In part: {WORDS[2]}" in page and "Say &lt;how&gt;." in page
    earned, missed = page.split("Missing from your answer")
    assert [words in missed for words in WORDS] == [False, True, False]
    assert WORDS[1] not in earned and MODEL not in page
    with Gradebook("sqlite:///gradebook.db") as stock:
        grade = stock.find_grade("compare", "1_convert", LAB, "ada")
        assert (grade.score, grade.needs_manual_grade) == (2, False)
        assert stock.find_comment("compare", "1_convert", LAB, "ada").comment == "Say <how>."


def test_reasons_go_when_formgrader_changes_the_score(graded, first):
    first.save(first.look("ada"), 1)
    mark_by_hand(graded, "ada", "compare", 3)
    assert (mark(graded, "ada").score, mark(graded, "ada").reasons) == (3, ())


def test_the_queue_has_each_different_answer_once_and_no_blank_or_unread_one(graded, first):
    groups, view = [], first.look("")
    while view["answer"]:
        groups.append(sorted(dict(view["answer"]["seen"])))
        first.save(view, 2)
        view = first("view", question="compare", student=groups[-1][0], move="unmarked")
    assert sorted(groups) == [["007"], ["ada"], ["bo", "cy"], ["di"]]
    assert [mark(graded, student).score for student in ("cy", "ed", "flo")] == [1, 0, None]


def test_an_identical_answer_with_its_own_mark_keeps_it(graded, first):
    view = first.look("bo")
    first.save(view, 3, seen=dict(view["answer"]["seen"][:1]))
    twin = first.look("cy")
    assert twin["answer"]["twin"]["score"] == 2
    first.save(twin, 1)
    assert (mark(graded, "bo").score, mark(graded, "cy").score) == (2, 1)


def test_a_bad_score_is_refused(graded, first):
    view = first.look("ada")
    for typed, cause in {"45": "maximum of 4", "-1": "not a score", "": "no score"}.items():
        with pytest.raises(CardlabError, match=cause):
            first.save(view, score=typed)
    assert mark(graded, "ada").waiting


def test_two_markers_get_different_answers_and_never_overwrite_unawares(graded, first):
    second = Marker(graded, "second")
    mine, theirs = first.look(""), second.look("")
    assert mine["answer"]["key"] != theirs["answer"]["key"]
    mine, theirs = first.look("ada"), second.look("ada")
    assert theirs["answer"]["takenBy"] == "first"
    batch = first.save(mine, 1)
    with pytest.raises(ConflictError, match="first gave it 1"):
        second.save(theirs, 3)
    second.save(second.look("ada"), 3)
    with pytest.raises(CardlabError, match="second gave it 2"):
        first("undo", batch=batch)
    history = [change[1:] for change in first.look("ada")["answer"]["history"]]
    assert history == [["first", "not marked", "1"], ["second", "1", "2"]]


def test_a_conflict_over_one_of_a_group_saves_none_of_it(graded, first):
    view = first.look("bo")
    mark_by_hand(graded, "cy", "compare", 4)
    with pytest.raises(ConflictError, match="4 outside cardlab"):
        first.save(view, 1)
    assert (mark(graded, "bo").score, mark(graded, "cy").score) == (None, 4)


def test_an_answer_that_changes_returns_to_the_queue_and_is_not_marked_unread(
    graded, first, cardlab
):
    first.save(first.look("ada"), 1)
    view = first.look("ada")
    hand_in(graded, "ada", SOLVED | {"compare": "Second thoughts."})
    assert cardlab("grade", LAB, "--student=ada").exit_code == 0
    with pytest.raises(ConflictError):
        first.save(view, 1)
    view = first.look("ada")
    assert (view["answer"]["text"], view["answer"]["given"]["waiting"]) == (
        "Second thoughts.",
        True,
    )
    first.save(view, 1)
    assert not mark(graded, "ada").waiting


def test_undo_puts_a_whole_group_back_in_the_queue(graded, first, cardlab):
    before = standings(graded)["cy"], feedback(graded, "cy")
    first("undo", batch=first.save(first.look("bo"), 1, 2, comment="Try."))
    assert feedback(graded, "cy") == before[1] and standings(graded)["cy"] == before[0]
    lines = cardlab("marks", "history", LAB, "--student", "cy").output.splitlines()
    assert len(lines) == 4 and lines[3].split()[-4:] == ["2", "“Try.”", "not", "marked"]


def test_changing_an_item_rescores_those_who_have_it_after_saying_how_many(graded, first):
    first.save(first.look("ada"), 1, 2, 3)
    first.save(first.look("bo"), half=[1], score="1")  # with half a point on top
    first.save(first.look("di"), 2)
    unsaved = first.look("007")
    items = [("2", "You began well."), ("1", WORDS[1]), ("2", WORDS[2])]
    asked = {"question": "compare", "rubric": unsaved["question"]["rubric"], "items": items}

    def scores():
        return [mark(graded, student).score for student in ("ada", "bo", "cy", "di")]

    told = first("change_items", **asked, affected=0)
    assert (told["changed"], told["affected"], told["capped"], scores()) == (
        False,
        2,
        1,
        [4, 1, 1, 1],
    )
    batch = first("change_items", **asked, affected=2)["batch"]
    assert "In part: You began well." in feedback(graded, "cy")
    assert scores() == [4, 1.5, 1.5, 1]
    assert sum(worth for _, worth in mark(graded, "ada").reasons) == 4
    with pytest.raises(ConflictError, match="items were changed"):
        first.save(unsaved, 1, score="1")
    first("undo", batch=batch)
    assert scores() == [4, 1, 1, 1]


@pytest.mark.full
def test_reasons_follow_a_renamed_notebook(graded, first, cardlab):
    first.save(first.look("ada"), 1)
    source = graded / "source" / LAB
    (source / "1_convert.ipynb").rename(source / "1_scales.ipynb")
    second = source / "2_warmest.ipynb"
    second.write_text(second.read_text().replace("1_convert", "1_scales"))
    assert cardlab("grade", LAB, "--student=ada").exit_code == 0
    assert standings(graded)["ada"].marks["1_scales", "compare"].reasons == ((WORDS[0], 1),)


@pytest.mark.full
def test_a_mark_whose_maximum_changed_is_shown_and_settled(graded, first, cardlab):
    first.save(first.look("ada", "why"), score="2")

    def lower(cells):
        next(c for c in cells if c["id"] == "why")["metadata"]["nbgrader"]["points"] = 1

    edit(graded / "source" / LAB / "1_convert.ipynb", lower)
    assert cardlab("grade", LAB, "--student=ada").exit_code == 0
    view = first.look("ada", "why")
    assert (view["answer"]["given"]["score"], view["answer"]["given"]["waiting"]) == (2, True)
    first.save(view, score="1")
    assert not mark(graded, "ada", "why").waiting


def test_a_test_is_overridden_with_a_reason_that_the_student_reads(graded, first):
    def override(**fields):
        tests = first("hand_in", student="bo")["handIn"]["tests"]
        seen = {"bo": next(test["version"] for test in tests if test["id"] == "boiling")}
        first("save", question="boiling", seen=seen, **fields)

    with pytest.raises(CardlabError, match="Give a reason"):
        override(score="2")
    override(score="2", comment="Only the factor is missing.")
    assert "Only the factor is missing." in feedback(graded, "bo")
    assert mark(graded, "bo", "boiling").score == 2
    override()
    assert (mark(graded, "bo", "boiling").score, mark(graded, "bo", "boiling").comment) == (0, "")


def test_accept_settles_the_hand_in_that_was_seen(graded, first):
    seen = first("hand_in", student="flo")
    assert seen["attention"] == ["flo"] and "damaged" in seen["handIn"]["attention"][0]
    with pytest.raises(ConflictError):
        first("accept", student="flo", version="another")
    assert first("accept", student="flo", version=seen["handIn"]["version"])["attention"] == []
    assert standings(graded)["flo"].final
    assert first("hand_in", student="flo")["handIn"]["history"][0][-1] == "accepted"


def test_accepting_in_the_terminal_is_in_the_history_too(graded, cardlab):
    cardlab("accept", LAB, "--student", "flo")
    history = cardlab("marks", "history", LAB).output
    assert "1_convert.ipynb is damaged" in history and "accepted" in history


def test_a_correction_wins_tests_back_at_a_slips_price_and_can_be_taken_back(graded, first):
    def correct(after):
        version = first("hand_in", student="bo")["handIn"]["version"]
        first("correct", student="bo", version=version, before=WRONG, after=after)
        return mark(graded, "bo", "boiling").score

    submitted = contents(graded / "submitted")
    assert 0 < correct(RIGHT) < 3
    assert contents(graded / "submitted") == submitted
    assert correct(WRONG) == 0


@pytest.mark.full
def test_marks_under_a_guide_that_changed_in_source_are_pointed_out(graded, first, cardlab):
    first.save(first.look("ada"), 3)
    first.save(first.look("di"), 2)
    master = graded / "source" / LAB / "1_convert.ipynb"
    text = master.read_text().replace("| 2 | They", "| 1.5 | They")
    master.write_text(text.replace("as large", "as big"))
    assert cardlab("grade", LAB).exit_code == 0
    view = first.look("ada")
    assert view["outdated"] == 1
    items = [(str(item["points"]), item["words"]) for item in view["question"]["items"]]
    asked = {"question": "compare", "rubric": view["question"]["rubric"], "items": items}
    assert first("change_items", **asked, affected=1)["stranded"] == 1
    assert (mark(graded, "ada").score, mark(graded, "di").score) == (1.5, 1)


def test_feedback_that_ctrl_c_interrupts_is_still_written(graded, first, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    mark_by_hand(graded, "ada", "why", 1, "Nearly.")
    first.marking.outdated.add("ada")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("cardlab.marking.actions.refresh", interrupt)
        asyncio.run(first.marking.keep_up())
    first.marking.finish()
    assert "Nearly." in feedback(graded, "ada")
