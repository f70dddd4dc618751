"""Proves a lab before it counts: the solution passes every test, and the release none."""

from collections.abc import Mapping

from cardlab.authoring.notebooks import filled_in, solution
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.model import Lab


def verify(course: Course, lab: Lab, untouched: bool = False, strict: bool = False) -> list[str]:
    """Refuse a lab that is unsound, and if `strict` one with warnings. Returns the warnings."""
    with Grader.of(course, lab) as grader:
        warnings = prove(grader, untouched)
    if warnings and strict:
        raise CardlabError("\n".join([*warnings, "Fix that, or leave out --strict."]))
    return warnings


def prove(
    grader: Grader, untouched: bool = False, cure: str = "fix the one or the other"
) -> list[str]:
    """The solution must pass every test. Returns warnings, about the release too if asked."""
    lab, warnings = grader.lab, []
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
            for slip in notebook.slips:
                raise CardlabError(f"The {who} of {where} has a slip; fix it. {slip.cause}")
            for verdict in notebook.verdicts:
                test = f"the test {verdict.name} in {where}"
                if who == "untouched" and verdict.score:
                    warnings.append(
                        f"The untouched release earns points from {test}; "
                        "make that test fail without an answer."
                    )
                elif who == "solution" and verdict.failure and verdict.score:
                    warnings.append(f"The solution earns only part of the points of {test}.")
                elif who == "solution" and verdict.failure:
                    details = "\n".join(map(str, [*notebook.errors, verdict.failure]))
                    raise CardlabError(f"The solution fails {test}; {cure}.\n{details}")
    return warnings
