"""Moodle's and Canvas's files, read back in the way that their importers read them."""

import io
import re
import zipfile
from base64 import b64decode
from collections import Counter
from difflib import SequenceMatcher
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from cardkit.questions import mark, skills
from cardlab.quiz.choices import choices
from cardlab.quiz.plan import plan
from cardlab.quiz.pools import pools


def read_moodle(data):
    """Each pool's name, and its questions: the text, and each choice's HTML, score and feedback."""
    found = {}
    for question in ElementTree.fromstring(data):
        if question.get("type") == "category":
            *_, name = re.split("(?<!/)/(?!/)", question.findtext("category/text"))
            pool = found[name.replace("//", "/")] = []
            continue
        assert (question.get("type"), question.findtext("single")) == ("multichoice", "true")
        options = []
        for answer in question.iter("answer"):
            files = {f"@@PLUGINFILE@@/{f.get('name')}": f.text for f in answer.iter("file")}
            shown = seen(answer.findtext("text"), {k: b64decode(v) for k, v in files.items()})
            options.append((shown, int(answer.get("fraction")), answer.findtext("feedback/text")))
        pool.append((question.findtext("questiontext/text"), options))
    return found


def read_qti(data):
    packed = zipfile.ZipFile(io.BytesIO(data))
    manifest = ElementTree.fromstring(packed.read("imsmanifest.xml"))
    paths = [file.get("href") for file in manifest.iterfind(".//{*}file")]
    assert sorted(packed.namelist()) == sorted(["imsmanifest.xml", *paths])
    files = {f"%24IMS-CC-FILEBASE%24/{path}": packed.read(path) for path in paths}
    tree = ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", packed.read(paths[0])))
    assert max(Counter(item.get("ident") for item in tree.iter("item")).values()) == 1
    found = {}
    for section in tree.iterfind("assessment/section/section"):
        assert section.findtext("selection_ordering/selection/selection_number") == "1"
        pool = found[section.get("title")] = []
        for item in section.iter("item"):
            notes = {f.get("ident"): f.findtext(".//mattext") for f in item.iter("itemfeedback")}
            options = []
            for label in item.iter("response_label"):
                rules = item.iter("respcondition")
                rules = [r for r in rules if r.findtext(".//varequal") == label.get("ident")]
                note = notes[rules[0].find("displayfeedback").get("linkrefid")]
                score = int(rules[-1].findtext("setvar", "0"))
                options.append((seen(label.findtext(".//mattext"), files), score, note))
            pool.append((item.findtext("presentation/material/mattext"), options))
    return found


def seen(html, files=None):
    """The text, or the description inside the attached picture."""
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("svg, script, b")
    if page.img:
        assert ElementTree.fromstring(files[page.img["src"]]).get("aria-label") == page.img["alt"]
    return page.img["alt"] if page.img else page.get_text()


def as_answer(question, choice):
    return "ABCD"[question.choices.index(choice)] if question.form == "diagram" else choice


FORMATS = pytest.mark.parametrize("name, read", [("q.xml", read_moodle), ("q.zip", read_qti)])


@FORMATS
def test_only_the_right_choice_scores_and_every_belief_is_explained(quiz, root, name, read):
    found = read(quiz(name, "--seed", "a", "--variants", 3))
    made = pools(plan(root, "a"), 3, closed=True)
    assert len(found) == len(skills())
    for (title, written), pool in zip(found.items(), made, strict=True):
        assert title.startswith(pool.skill.title.replace("`", ""))
        assert len({question.form for question in pool.questions}) == 1
        for (text, options), question in zip(written, pool.questions, strict=True):
            assert all(line in seen(text) for line in question.code.split("\n"))
            assert question.shown in seen(text)
            assert len({shown for shown, _, _ in options}) == len(options) >= 4
            assert sum(score for _, score, _ in options) == 100
            for shown, score, note in options:
                marked = mark(question, as_answer(question, shown))
                assert score == 100 * marked.right
                assert not marked.belief or seen(note) == marked.why.replace("`", "")
            notes = {seen(note) for _, _, note in options}
            assert {wrong.why.replace("`", "") for wrong in question.wrong} <= notes


def test_the_key_cannot_be_told_from_its_place_length_or_likeness(root):
    made = pools(plan(root, "a"), 10, closed=True)
    asked = [choices(q) for pool in made for q in pool.questions if q.form == "predict"]

    def likeness(choice, options):
        words = choice.text.split()
        return sum(SequenceMatcher(None, words, other.text.split()).ratio() for other in options)

    for trick in (likeness, lambda c, _: len(c.text), lambda c, options: options.index(c)):
        for pick in (min, max):
            wins = sum(pick(options, key=lambda c: trick(c, options)).right for options in asked)  # noqa: B023
            assert wins < 0.35 * len(asked)


@FORMATS
def test_an_instructors_text_stays_text(quiz, own_skill, name, read):
    text = r"<b>]]> & \( $$ http://a.example _____ " + "\x1b"
    code = f"print({text!r})"
    own_skill("predict", f"predict({code!r}, 'So.', {{'<b>No.': 'print(0)'}})")
    ((title, [(asked, options)]),) = read(quiz(name, "--lessons", 8)).items()
    assert title.startswith("In/out & <b>")
    assert code in seen(asked).replace("\N{WORD JOINER}", "")
    assert not re.search(r"\\\(|\$\$|://|_{5}", asked + repr(options))
    assert "<b>No." in [seen(note) for _, _, note in options]


@FORMATS
def test_a_skill_with_only_an_open_form_becomes_a_choice(quiz, own_skill, name, read):
    own_skill(
        "write",
        "write(f'Set x to {n}.', GAP, f'x = {n}', ['print(x)'], 'So.', {'Text.': f'x = \"{n}.\"'})",
    )
    (pool,) = read(quiz(name, "--lessons", 8)).values()
    assert len(pool) == 3
    for text, options in pool:
        n = re.search(r"Set x to (\d)", text)[1]
        assert {shown: score for shown, score, _ in options} == {f"x = {n}": 100, f'x = "{n}."': 0}


def test_two_quizzes_do_not_share_a_moodle_category(quiz):
    small = ("--lessons", 3, "--variants", 1)
    files = [quiz("q.xml", *small, *more) for more in ([], ["--attempt", 2], ["--seed", "b"])]
    assert len({ElementTree.fromstring(data).findtext(".//category/text") for data in files}) == 3
