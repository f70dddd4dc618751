"""Rounds of practice: what is asked, what is said, and what is stored."""

import json
import shutil
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

import cardkit
from cardkit import mode, questions
from cardkit.study import schedule
from cardkit.study.attempt import Attempt
from cardkit.study.rounds import QUESTIONS, Practice
from cardkit.study.schedule import DAY, levels, next_skill
from cardkit.study.store import NAME, Answered, Store
from kernels import LESSONS, read


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    for path in LESSONS:
        shutil.copy(path, tmp_path / "lessons")
    monkeypatch.chdir(tmp_path / "lessons")
    return tmp_path


def start(*arguments, **named):
    sheet = Practice(*arguments, **named)
    assert sheet.do(sheet.reset), sheet.problem.value
    return sheet


def page(sheet):
    return BeautifulSoup(sheet.canvas.value, "html.parser")


def press(sheet, label, **fields):
    """As the browser does it."""
    [button] = [b for b in page(sheet)("button") if label in b.text]
    message = {"turn": page(sheet).input["value"], "action": button["value"], **fields}
    sheet.inbox.value = json.dumps(message)
    assert not sheet.problem.value
    return page(sheet).text


def answer(sheet, text):
    question = sheet.attempt.question
    if question.form != "order":
        return press(sheet, "Check", answer=text)
    places = [
        [question.choices.index(line.strip()), (len(line) - len(line.lstrip())) // 4, False]
        for line in text.split("\n")
        if line.strip()
    ]
    return press(sheet, "Check", lines=json.dumps(places))


def asking(form, skill=None):
    sheet = start()
    skill = skill or next(s for s in sheet.skills.values() if form in s.forms)
    sheet.do(lambda: setattr(sheet, "attempt", Attempt(questions.make(skill, 1, form))))
    return sheet


def stored():
    return [(each.skill, each.right) for each in Store.here().read().answers]


def test_a_round_ends_with_its_score_and_the_picture_of_skills():
    sheet = start()
    for number in range(1, QUESTIONS + 1):
        assert f"Question {number} of {QUESTIONS}" in page(sheet).text
        if number == 1:
            press(sheet, "I don't know")
            press(sheet, "Another like this")
        assert "✓ Right" in answer(sheet, sheet.attempt.question.answer)
        said = press(sheet, "Next question" if number < QUESTIONS else "Finish the round")
    assert f"{QUESTIONS - 1} of {QUESTIONS} right" in said
    assert len(page(sheet).select(".skills button")) == len(questions.skills())
    assert page(sheet).find("a", string="Lesson 2")["href"] == "02_lists_in_objects.ipynb"
    assert [right for _, right in stored()] == [False] + [True] * QUESTIONS
    assert "Question 1 of" in press(sheet, "New round")


@pytest.mark.parametrize("form", questions.FORMS)
def test_nothing_opens_before_an_answer_and_every_answer_can_be_watched(form):
    sheet = asking(form)
    question = sheet.attempt.question
    before = page(sheet)
    assert "Watch it run" not in before.text and not before.select(".key, .verdict")
    assert question.why.replace("`", "") not in before.text
    assert question.why.replace("`", "") in answer(sheet, question.answer)
    press(sheet, "Watch it run")
    assert page(sheet).select(".cardkit-player")
    press(sheet, "Back to the question")
    press(sheet, "Another like this")
    new = sheet.attempt.question
    assert (new.skill, new.form) == (question.skill, form) and new.seed != question.seed


@pytest.mark.parametrize("form", ["predict", "diagram", "find", "write", "break"])
def test_a_wrong_belief_gets_its_own_explanation(form):
    sheet = asking(form)
    belief = sheet.attempt.question.wrong[0]
    said = answer(sheet, belief.answer)
    assert "✗ Not quite." in said and said.count(belief.why.replace("`", "")) == 1


def test_only_the_first_readable_answer_counts():
    sheet = asking("write")
    question = sheet.attempt.question
    assert "cannot read" in answer(sheet, "def (") and stored() == []
    answer(sheet, question.wrong[0].answer)
    assert question.answer not in page(sheet).text
    press(sheet, "Try again")
    assert page(sheet).textarea.text.strip() == question.wrong[0].answer
    assert "✓ Right" in answer(sheet, question.answer)
    assert stored() == [(question.skill, False)]


@pytest.mark.parametrize("action, heading", [("next", "Question 2"), ("another", "One more")])
def test_the_question_sent_ahead_has_no_key_and_is_the_one_that_is_marked(action, heading):
    sheet = asking("predict", "aliases")
    sheet.skill = "shared_lists"
    assert not page(sheet).template
    press(sheet, "I don't know")
    question = sheet.ahead[action][0].attempt.question
    sheet.canvas.value = page(sheet).find("template", {"data-action": action}).decode_contents()
    shown, turn = page(sheet), page(sheet).input["value"]
    assert heading in shown.text and not shown.select(".key, .verdict")
    assert question.why.replace("`", "") not in shown.text

    said = press(sheet, "I don't know")
    assert heading in said and question.why.replace("`", "") in said
    assert sheet.attempt.question is question
    sheet.inbox.value = json.dumps({"turn": turn, "action": "reveal", "sent": 2})  # a late click
    assert stored() == [("aliases", False), (question.skill, False)]


@pytest.mark.parametrize("skill", questions.skills())
def test_a_form_sent_ahead_is_the_same_whatever_its_key(skill):
    sheet = start(skill=skill)
    press(sheet, "I don't know")
    ahead, sent = sheet.ahead["next"]
    ahead.attempt = Attempt(replace(ahead.attempt.question, answer="?", why="?", wrong=()))
    assert ahead.form() in sent


def test_a_new_round_is_sent_ahead_and_changes_nothing_until_it_is_begun():
    sheet = start(screen="skills")
    assert "My skills" in sheet.form() and sheet.asked == [] and stored() == []
    sheet.canvas.value = page(sheet).find("template", {"data-action": "round"}).decode_contents()
    assert "Question 1 of" in press(sheet, "I don't know")
    assert len(stored()) == 1


def test_a_question_that_cannot_be_made_does_not_spoil_the_one_before(monkeypatch):
    sheet = asking("predict")
    monkeypatch.setattr(questions.Skill, "make", lambda *_: 1 / 0)
    assert "it prints" in press(sheet, "I don't know")
    sheet.inbox.value = json.dumps({"turn": page(sheet).input["value"], "action": "next"})
    assert "ZeroDivisionError" in sheet.problem.value


def test_a_record_is_read_right_after_any_change(course):
    store, path = Store.here(), course / NAME
    one, two = (json.dumps({"skill": name, "right": True, "when": 1}) for name in "ab")
    for text, skills in [
        *((one, "a"), (f"{one}\n{two[:9]}", "a"), (f"{one}\n{two}", "ab"), (f"{two}\n{one}", "ba")),
        *((f"{two}\n{one}\n", "ba"), (f"{two}\n{one}\n{one}", "baa"), ("", ""), (two, "b")),
    ]:
        path.write_text(text)
        assert "".join(answer.skill for answer in store.read().answers) == skills
    path.unlink()
    assert store.read().answers == []


def test_a_second_click_on_the_same_screen_does_nothing():
    sheet = asking("predict")
    press(sheet, "I don't know")
    message = {"turn": page(sheet).input["value"], "action": "next"}
    for sent in (1, 2):
        sheet.inbox.value = json.dumps(message | {"sent": sent})
    assert len(sheet.asked) == 2


def test_what_was_typed_stays_text_and_survives_a_look_at_the_skills():
    sheet, typed = asking("predict"), "</textarea><img src=x onerror=alert(1)>"
    press(sheet, "My skills", answer=typed)
    press(sheet, "Back to the question")
    assert page(sheet).textarea.text.strip() == typed
    assert typed in answer(sheet, typed)
    assert "<img" not in sheet.canvas.value + sheet.status.value


def test_endless_code_is_stopped_and_can_be_watched(monkeypatch):
    monkeypatch.setattr("cardkit.questions.programs.SECONDS", 0.05)
    sheet = asking("write")
    assert "never ends" in answer(sheet, f"{sheet.attempt.question.start}while True: pass")
    press(sheet, "Watch it run")


def asked(sheet, times=25):
    found = []
    for _ in range(times):
        found.append(sheet.attempt.question)
        sheet.act("next", {})
    return found


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_each_lesson_ends_with_practice_on_itself_that_needs_no_later_lesson(number):
    assert read(LESSONS[number]).cells[-2].source.endswith(f"cardkit.practice(lesson={number})")
    skills = questions.skills()
    taught = any(number in skill.lessons for skill in skills.values())
    for question in asked(start(number), 12):
        assert number in skills[question.skill].lessons or not taught
        assert question.lesson in ({0, 1, 11} if number == 11 else range(max(number, 1) + 1))


def test_a_mixed_round_keeps_to_the_lessons_reached():
    assert {question.lesson for question in asked(start())} <= {0, 1}
    press(start(11), "I don't know")  # which is read after lesson 1
    assert {question.lesson for question in asked(start())} <= {0, 1, 11}
    press(start(2), "I don't know")
    assert 2 in {question.lesson for question in asked(start())} <= {0, 1, 2, 11}
    sheet = start(screen="skills")
    assert page(sheet).select_one("[selected]").text == "2"
    sheet.act("reached", {"reached": "1"})
    assert {question.lesson for question in asked(start())} <= {0, 1}


def test_missed_skills_come_first_then_untried_then_those_due():
    answers = [Answered("old", True, 0)] * 2 + [Answered("new", True, DAY)] * 2
    known = levels([*answers, Answered("missed", False, 2 * DAY)])
    order = []
    for _ in range(7):
        order.append(next_skill(["new", "old", "untried", "missed"], known, order))
    assert order == ["missed", "untried", "old", "missed", "untried", "old", "new"]


def test_a_known_skill_waits_longer_each_time_but_not_for_cramming():
    def level(*answers):
        found = levels([Answered("a", right, day * DAY) for right, day in answers])["a"]
        return found.state, round(found.due / DAY)

    assert level() == ("untried", 0)
    assert level((True, 0)) == ("shaky", 0)
    assert level(*[(True, 0)] * 10) == ("known", 2)
    assert level((True, 0), (True, 0), (True, 2), (True, 9), (True, 30)) == ("known", 51)
    assert level((True, 0), (True, 0), (False, 1)) == ("shaky", 1)
    assert "10 minutes, then 2, 7 and 21 days" in schedule.RULE


def test_two_notebooks_share_one_record(course, monkeypatch):
    lesson = start(skill="aliases")
    (course / "release/lab1").mkdir(parents=True)
    monkeypatch.chdir(course / "release/lab1")
    lab = start("aliases")
    for sheet in (lesson, lab):
        answer(sheet, sheet.attempt.question.answer)
    assert "1 known" in press(lesson, "My skills")
    assert page(start(screen="skills")).a["href"].startswith("../../lessons/0")
    assert [path.parent for path in course.rglob(NAME)] == [course]


@pytest.mark.parametrize(
    "damage",
    [b'\n{"skill": "al', b"\n\xff\xfe\x00", b"\n[1]\nnull", b"\n" + b"[" * 99_999, b"\r\n\r\n"]
    + [b'\n{"skill": 1, "right": "no", "when": NaN}\n{"reached": [[], "x", 99]}'],
    ids=range(6),
)
def test_damage_loses_only_its_own_lines(course, damage):
    Store.here().add_answer("aliases", True)
    Store.here().add_answer("a_skill_that_is_gone", True)
    path = course / NAME
    path.write_bytes(before := b"\xef\xbb\xbf" + path.read_bytes().strip() + damage)
    assert "1 shaky" in press(start(), "My skills")
    sheet = start(skill="aliases")
    answer(sheet, sheet.attempt.question.answer)
    assert "1 known" in page(start(screen="skills")).text
    assert path.read_bytes().startswith(before)


def test_a_record_that_cannot_be_written_is_told_and_written_later(course):
    (course / NAME).mkdir()
    sheet = start(skill="aliases")
    assert "cannot be saved" in press(sheet, "I don't know")
    (course / NAME).rmdir()
    press(sheet, "Next question")
    assert "cannot be saved" not in press(sheet, "I don't know")
    assert len(stored()) == 2


def test_slides_store_nothing_and_never_run_out(course, monkeypatch):
    monkeypatch.setenv("CARDKIT_SLIDES", "1")
    sheet = start(2, screen="offer")
    press(sheet, "A fresh question")
    for _ in range(QUESTIONS + 1):
        press(sheet, "Show the answer")
        press(sheet, "Next question")
    assert not (course / NAME).exists()


def test_a_grader_is_asked_nothing(monkeypatch, capsys):
    monkeypatch.setattr(mode, "current", replace(mode.current, watched=False))
    cardkit.practice(), cardkit.skills(), cardkit.order_lines("line")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "wrong", [{"lesson": 12}, {"lesson": "two"}, {"lesson": True}, {"skill": "x"}]
)
def test_a_wrong_argument_is_told_the_choices(wrong):
    with pytest.raises(ValueError, match="from 0 to 11|Choose from: .*aliases"):
        cardkit.practice(**wrong)
