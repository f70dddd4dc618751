"""A pool of questions for each skill, as Moodle XML, as a QTI 1.2 package, or as JSON."""

import json
import re
from base64 import b64encode
from dataclasses import asdict, dataclass
from itertools import islice

from markupsafe import Markup

from cardkit.questions import Question, Skill
from cardlab import files
from cardlab.quiz.choices import choices, listing, prompt
from cardlab.quiz.plan import Quiz, Topic
from cardlab.text import printable
from cardlab.views.pages import sentence, templates

_ENOUGH_CHOICES = 4
# Where Moodle's filters would see a link, a formula or an answer box in code.
_FILTERED = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\\)(?=[(\[])|(?<=\$)(?=\$)|(?<=___)(?=_)")


@dataclass(frozen=True)
class Pool:
    skill: Skill
    questions: tuple[Question, ...]


def pools(quiz: Quiz, variants: int, closed: bool) -> list[Pool]:
    """With `closed`, in forms that an LMS can mark. A skill may have fewer than `variants`."""
    if closed:
        return [Pool(t.skill, _hard_to_guess(t.closed(), quiz.seed, variants)) for t in quiz.topics]
    return [Pool(t.skill, tuple(islice(t.questions(quiz.seed), variants))) for t in quiz.topics]


def as_json(quiz: Quiz, pools: list[Pool]) -> bytes:
    records = [asdict(question) for pool in pools for question in pool.questions]
    return (json.dumps(records, indent=1) + "\n").encode()


def as_moodle(quiz: Quiz, pools: list[Pool]) -> bytes:
    return _render("moodle.xml", quiz=quiz, pools=pools)


def as_qti(quiz: Quiz, pools: list[Pool]) -> bytes:
    """One quiz that draws a question from each pool."""
    drawings = (picture for pool in pools for each in pool.questions for picture in each.pictures)
    pictures = {f"pictures/{_file_name(picture)}": _on_white(picture) for picture in drawings}
    # Canvas replaces an earlier import that has the same id.
    ident = "q" + files.digest([quiz.seed, "id"])[:16]
    return files.zipped(
        {
            "imsmanifest.xml": _render("manifest.xml", ident=ident, pictures=pictures),
            f"{ident}.xml": _render("qti.xml", ident=ident, quiz=quiz, pools=pools),
            **pictures,
        }
    )


def _hard_to_guess(topic: Topic, seed: str, variants: int) -> tuple[Question, ...]:
    """Questions with few choices are taken only from a skill that has too few others."""
    hard: list[Question] = []
    easy: list[Question] = []
    for question in islice(topic.questions(seed), 3 * variants):
        (hard if len(choices(question)) >= _ENOUGH_CHOICES else easy).append(question)
        if len(hard) == variants:
            break
    return tuple([*hard, *easy][:variants])


def _render(template: str, **values: object) -> bytes:
    # XML cannot hold control characters, which a skill of the instructor's might print.
    return printable(_TEMPLATES.get_template(template).render(values)).encode()


def _unfiltered(text: str) -> str:
    return _FILTERED.sub("\N{WORD JOINER}", text)


def _file_name(picture: str) -> str:
    return f"{files.digest([picture])[:16]}.svg"


def _on_white(picture: str) -> bytes:
    """As a file, a picture is always drawn in black, also on a dark page."""
    return picture.replace('style="', 'style="background:#fff;', 1).encode()


def _words(text: str) -> Markup:
    return sentence(_unfiltered(text))


_TEMPLATES = templates(
    "cardlab.quiz",
    choices=choices,
    prompt=prompt,
    listing=listing,
    words=_words,
    unfiltered=_unfiltered,
    file_name=_file_name,
    base64=lambda picture: b64encode(_on_white(picture)).decode(),
)
