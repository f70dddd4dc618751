"""A quiz on paper: each student's own questions, and the keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase

from cardkit.questions import CLOSED_FORMS, Question
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.files import digest
from cardlab.gradebook.db import open_gradebook
from cardlab.lms.directory import CANVAS_TEST_STUDENT, Directory
from cardlab.lms.roster import read_roster
from cardlab.people import Person, folded
from cardlab.quiz import choices, layout
from cardlab.quiz.plan import Quiz
from cardlab.views.pages import sentence, templates

_TEMPLATES = templates(
    "cardlab.quiz",
    sentence=sentence,
    listing=choices.listing,
    picture_width=layout.picture_width,
    beside=layout.is_beside,
)


@dataclass(frozen=True)
class Paper:
    label: str  # the student's id, or "No. 7"
    name: str
    questions: tuple[Question, ...]

    @property
    def code(self) -> str:
        """Printed on the paper and on its key. It differs if they were not made together."""
        return digest(repr((q.prompt, q.code, q.choices)) for q in self.questions)[:4].upper()


def listed(sheet: Path, encoding: str | None) -> list[Person]:
    people = {p.keys[0]: p for p in read_roster(sheet, "quiz", encoding).people.values()}
    return [person for person in people.values() if person.name != CANVAS_TEST_STUDENT]


def enrolled(course: Course) -> list[Person]:
    """The students on the roster that `collect` or `export` was last given."""
    if not (course.root / "gradebook.db").exists():
        return []
    with open_gradebook(course, backup=False) as book:
        known = Directory(course, book)
        return [Person((), student, known.names[student]) for student in known.roster("")]


def papers(quiz: Quiz, people: Sequence[Person], numbered: int) -> list[Paper]:
    """One for each person, by last name, and then the numbered ones.

    A paper depends on its owner alone, so that a new student changes nobody else's questions.
    """
    owners = [(p.wanted_id, p.name or p.wanted_id) for p in sorted(people, key=_by_last_name)]
    owners += [(f"No. {number}", "") for number in range(1, numbered + 1)]
    return [Paper(label, name, _questions(quiz, label)) for label, name in owners]


def pages(quiz: Quiz, papers: list[Paper]) -> tuple[str, str, int]:
    """The papers and the keys, as HTML, and the number of pages that each student has."""
    sides = layout.sides([paper.questions for paper in papers])
    titles = {topic.skill.id: topic.skill.title for topic in quiz.topics}
    values = {"quiz": quiz, "papers": papers, "sides": sides, "titles": titles}
    printed, keys = (_TEMPLATES.get_template(n).render(values) for n in ("paper.html", "keys.html"))
    return printed, keys, len(sides)


def _by_last_name(person: Person) -> tuple[str, str, str]:
    name = person.name or person.wanted_id
    last = person.last_name or name.rpartition(" ")[2]
    return " ".join(map(folded, last.split())), folded(name), person.wanted_id


def _questions(quiz: Quiz, owner: str) -> tuple[Question, ...]:
    asked: list[Question] = []
    for number, topic in enumerate(quiz.topics):
        taken = {(question.prompt, question.code) for question in asked}
        drawn = map(_closed, topic.questions(f"{quiz.seed} {number} {owner}"))
        if not (question := next((q for q in drawn if (q.prompt, q.code) not in taken), None)):
            raise CardlabError(
                f"The skill {topic.skill.id} has too few different questions; "
                "ask for fewer --questions, or for more skills."
            )
        asked.append(question)
    # Diagrams take a whole row, so the others pair up better without them in between.
    return tuple(sorted(asked, key=lambda question: question.form == "diagram"))


def _closed(question: Question) -> Question:
    """A question that a person would have to run becomes a choice between texts."""
    if question.form in CLOSED_FORMS:
        return question
    options = choices.choices(question)
    return replace(
        question,
        form="diagram",
        prompt=choices.prompt(question),
        choices=tuple(option.text for option in options),
        answer=ascii_uppercase[[option.right for option in options].index(True)],
    )
