"""Proves a lab before it counts: the solution passes every test, and the release none."""

from collections.abc import Mapping

from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.model import Lab


def verify(course: Course, lab: Lab, untouched: bool = False) -> None:
    with Grader.of(course, lab) as grader:
        prove(grader, untouched)


def prove(grader: Grader, untouched: bool = False, cure: str = "mend the one or the other") -> None:
    """The solution must pass every test, and if asked, the untouched release none."""
    lab = grader.lab
    answers: dict[str, Mapping[str, str]] = {"solution": solution(lab)}
    if untouched:
        answers["untouched"] = {}
    hand_ins = ((who, from_files(filled_in(lab, own))) for who, own in answers.items())
    for result in sorted(grader.grade_all(hand_ins), key=lambda result: result.student):
        who = result.student
        for notebook in result.notebooks:
            where = f"source/{lab.name}/{notebook.name}.ipynb"
            if notebook.problem:
                raise CardlabError(f"The {who} of {where} cannot be graded: {notebook.problem}.")
            for verdict in notebook.verdicts:
                if who == "solution" and verdict.failure:
                    details = "\n".join(map(str, [*notebook.errors, verdict.failure]))
                    raise CardlabError(
                        f"The solution fails the test {verdict.name} in {where}; {cure}.\n{details}"
                    )
                if who == "untouched" and verdict.score:
                    raise CardlabError(
                        f"The untouched release earns points from the test {verdict.name} in "
                        f"{where}; make that test fail without an answer."
                    )
