"""`cardlab quiz`."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from cardkit.questions import SkillError
from cardlab import files
from cardlab.commands.arguments import Encoding, new_app
from cardlab.course import Course, check_private
from cardlab.errors import CardlabError
from cardlab.people import Person
from cardlab.quiz import paper, pools
from cardlab.quiz.plan import Quiz, plan
from cardlab.quiz.secret import course_secret
from cardlab.terminal import say
from cardlab.text import count

VARIANTS, LENGTH = 40, 6


class Format(StrEnum):
    moodle = "moodle"
    qti = "qti"
    paper = "paper"
    json = "json"


_ENDINGS = {"moodle": ".xml", "qti": ".zip", "paper": ".html", "json": ".json"}
_OTHER_ENDINGS = (".pdf", ".csv", ".xlsx", ".toml", ".db", ".py", ".ipynb", ".md")
_WRITERS = {"moodle": pools.as_moodle, "qti": pools.as_qti, "json": pools.as_json}
_NEXT = {
    "moodle": "Import it into Moodle's question bank, with its categories. "
    "Then give your quiz one random question from each.",
    "qti": "In Canvas, import it as a QTI .zip file. The quiz draws one question for each skill.",
    "json": "It holds the keys.",
}

app = new_app()


@app.command()
def command(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")],
    kind: Annotated[
        Format, Option("--format", case_sensitive=False, help="For Canvas, choose qti.")
    ],
    lessons: Annotated[
        str | None, Option(metavar="1-4", help="Such as 3, 1-4 or 0-2,11; by default, all.")
    ] = None,
    skill: Annotated[
        list[str] | None, Option(metavar="ID", help="Only this skill; may be repeated.")
    ] = None,
    variants: Annotated[
        int | None,
        Option(
            min=1,
            max=2000,
            help=f"Questions for each skill, or papers; default {VARIANTS}.",
        ),
    ] = None,
    seed: Annotated[
        str | None,
        Option(metavar="TEXT", help="Replaces the course's seed. Keep it secret."),
    ] = None,
    attempt: Annotated[
        int, Option(min=1, help="2 for a second chance: the same skills, with new questions.")
    ] = 1,
    questions: Annotated[
        int | None, Option(min=1, max=36, help=f"Questions on each paper; by default, {LENGTH}.")
    ] = None,
    roster: Annotated[
        Path | None,
        Option(
            metavar="SHEET", help="Who gets a paper; by default, the roster that you last gave."
        ),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Write a quiz with different questions for each student, for an LMS or on paper."""
    if kind != Format.paper and (questions or roster):
        raise CardlabError("--questions and --roster are for --format paper; leave them out.")
    if seed is not None and not seed.strip():
        raise CardlabError("--seed is empty; give some text, or leave it out.")
    course = Course.find()
    _check_target(course, output, kind)
    try:
        quiz = plan(course.root, seed or course_secret(course), lessons, skill or [], attempt)
        if kind != Format.paper:
            _write_pools(quiz, output, kind, variants or VARIANTS)
            return
        if roster:
            people = paper.listed(roster, encoding)
        else:
            people = [] if variants else paper.enrolled(course)
        numbered = variants or (0 if people else VARIANTS)
        write_papers(quiz.of_length(questions or LENGTH), output, people, numbered)
    except SkillError as error:
        raise CardlabError(f"Fix your skill in lessons/skills first. {error}") from error


def write_papers(quiz: Quiz, output: Path, people: Sequence[Person], numbered: int = 0) -> None:
    """The keys go into a file of their own, so that nobody prints them with the papers."""
    papers = paper.papers(quiz, people, numbered)
    printed, keys, sides = paper.pages(quiz, papers)
    apart = output.with_name(f"{output.stem}-keys.html")
    files.write(apart, keys)
    files.write(output, printed)
    say(f"✓ {quiz.name}: {', '.join(question.skill for question in papers[0].questions)}.")
    both = "; print on both sides" if sides > 1 else ""
    say(f"  {output} has {count(len(papers), 'paper')} of {count(sides, 'page')}{both}.")
    say(f"  {apart} has the keys.")


def _write_pools(quiz: Quiz, output: Path, kind: Format, variants: int) -> None:
    made = pools.pools(quiz, variants, closed=kind != Format.json)
    files.write(output, _WRITERS[kind](quiz, made))
    total = count(sum(len(pool.questions) for pool in made), "question")
    say(f"✓ {quiz.name}: {', '.join(pool.skill.id for pool in made)}.")
    say(f"  {output} has {total} for {count(len(made), 'skill')}. {_NEXT[kind]}")
    for pool in made:
        if len(pool.questions) < variants:
            have = count(len(pool.questions), "different question")
            say(f"The skill {pool.skill.id} gave only {have}.", "yellow")


def _check_target(course: Course, output: Path, kind: Format) -> None:
    ending = output.suffix.lower()
    if output.is_dir() or ending in {*_ENDINGS.values(), *_OTHER_ENDINGS} - {_ENDINGS[kind]}:
        printing = ", and print that from a browser" if kind == Format.paper else ""
        raise CardlabError(
            f"{output} is no name for a quiz in this format; try -o quiz{_ENDINGS[kind]}{printing}."
        )
    check_private(course, output, "feedback")
