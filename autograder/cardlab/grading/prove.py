"""Checks a lab before it is used: the solution must pass every test, and the release none."""

from collections.abc import Mapping

from cardlab.authoring.notebooks import filled_in, solution
from cardlab.authoring.sources import labkit
from cardlab.course import Course
from cardlab.errors import CardlabError, Problems
from cardlab.grading.engine import Grader
from cardlab.grading.read import from_files
from cardlab.model import Lab


def verify(course: Course, lab: Lab, untouched: bool = False, strict: bool = False) -> list[str]:
    """Refuse a lab whose solution fails. Returns the warnings; with `strict`, refuses those too."""
    with Grader.of(course, lab) as grader:
        helpers = ", or what the test uses from labkit/" if labkit(grader.files) else ""
        warnings = prove(grader, untouched, f"fix the solution or the test{helpers}")
    if warnings and strict:
        raise CardlabError("\n".join([*warnings, "Fix that, or leave out --strict."]))
    return warnings


def prove(
    grader: Grader, untouched: bool = False, cure: str = "fix the solution or the test"
) -> list[str]:
    """The solution must pass every test. Returns warnings, about the release too if asked."""
    lab, warnings, problems = grader.lab, [], Problems()
    answers: dict[str, Mapping[str, str]] = {"solution": solution(lab)}
    if untouched:
        answers["untouched"] = {}
    hand_ins = ((who, from_files(filled_in(lab, own))) for who, own in answers.items())
    for result in sorted(grader.grade_all(hand_ins), key=lambda result: result.student):
        who = result.student
        for notebook in result.notebooks:
            where = f"source/{lab.name}/{notebook.name}.ipynb"
            errors = notebook.errors  # shown once, with the first failure
            if notebook.problem:
                problems.append(f"The {who} of {where} cannot be graded: {notebook.problem}.")
            for slip in notebook.slips:
                problems.append(f"The {who} of {where} has a slip; fix it. {slip.cause}")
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
                    details, errors = "\n".join(map(str, [*errors, verdict.whole_failure])), ()
                    problems.append(f"The solution fails {test}; {cure}.\n{details}")
    problems.refuse()
    return warnings
