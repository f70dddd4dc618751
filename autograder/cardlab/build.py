"""`cardlab build`: proves each lab, then writes release/ and solutions/."""

from cardlab import files, handins, terminal
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.gradebook import open_gradebook
from cardlab.grader import Grader
from cardlab.masters import compile_lab, lab_files
from cardlab.program import program
from cardlab.read import from_files
from cardlab.records import Lab
from cardlab.structure import store_lab
from cardlab.text import count, points


def build(course: Course, name: str | None = None, check: bool = False) -> None:
    """Build one lab or all. Nothing is written unless every one of them is sound."""
    names = [course.lab(name)] if name else course.labs
    if not names:
        raise CardlabError("source/ holds no lab; put a lab's notebooks in source/<lab>/.")
    labs = [compile_lab(course, name) for name in names]
    folders = {folder: made for lab in labs for folder, made in generated(course, lab).items()}
    if check:
        stale = [
            f for f, made in folders.items() if _differs(files.contents(course.root / f), made)
        ]
        if stale:
            raise CardlabError(f"Out of date: {', '.join(stale)}; run `cardlab build`.")
        terminal.say("release/ and solutions/ are up to date.")
        return
    for lab in labs:
        verify(course, lab, untouched=True)
    with open_gradebook(course) as db:
        for folder, made in folders.items():
            files.write_folder(course.root / folder, made)
        for lab in labs:
            store_lab(db, course, lab)
            tests = count(sum(c.points > 0 for m in lab.masters for c in m.having("test")), "test")
            terminal.say(f"✓ {lab.name}: {tests}, {points(lab.points)} points")
    terminal.say("The solution passes every test, and the untouched release none.")


def generated(course: Course, lab: Lab) -> dict[str, dict[str, bytes]]:
    extras = lab_files(course, lab.name)
    module, text = program(lab)
    solved = handins.filled_in(lab, handins.solution(lab))
    return {
        f"release/{lab.name}": extras | handins.filled_in(lab, {}),
        f"solutions/{lab.name}": {module: text.encode()} | extras | solved,
    }


def _differs(found: dict[str, bytes], made: dict[str, bytes]) -> bool:
    """Line endings do not count, since git may change them."""
    first, second = ({n: d.replace(b"\r\n", b"\n") for n, d in f.items()} for f in (found, made))
    return first != second


def verify(course: Course, lab: Lab, untouched: bool = False) -> None:
    """The solution must pass every test, and if asked, the untouched release none."""
    answers = {"solution": handins.solution(lab)}
    if untouched:
        answers["untouched"] = {}
    with Grader.of(course, lab) as grader:
        hand_ins = ((who, from_files(handins.filled_in(lab, a))) for who, a in answers.items())
        results = {result.student: result for result in grader.grade_all(hand_ins)}
    for who, result in sorted(results.items()):
        for notebook in result.notebooks:
            where = f"source/{lab.name}/{notebook.name}.ipynb"
            if notebook.problem:
                raise CardlabError(f"The {who} of {where} cannot be graded: {notebook.problem}.")
            for verdict in notebook.verdicts:
                if who == "solution" and verdict.failure:
                    details = "\n".join(map(str, [*notebook.errors, verdict.failure]))
                    raise CardlabError(
                        f"The solution fails the test {verdict.name} in {where}; "
                        f"mend the one or the other.\n{details}"
                    )
                if who == "untouched" and verdict.score:
                    raise CardlabError(
                        f"The untouched release earns points from the test {verdict.name} in "
                        f"{where}; make that test fail without an answer."
                    )
