"""Flags a hand-in for a person to review, when lost points may be the grader's fault."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from cardkit.checking.failures import Failure
from cardkit.code.frames import Place
from cardkit.code.syntax import defined
from cardlab.grading.fixes import CRASHES, readable
from cardlab.grading.mend import Work
from cardlab.grading.newer import may_be_newer
from cardlab.grading.parts import is_readable
from cardlab.grading.score import SANDBOX
from cardlab.model import Hold, HoldKind, Master, NotebookResult

SUBSTANTIAL_LINES = 5
_PYTHON = "Python {}.{}".format(*sys.version_info)
_CORRECT = "correct the line in `cardlab mark`, or accept the points"
_Found = Iterator[tuple[HoldKind, str, str]]  # with its subject and its text


def holds(
    master: Master, work: Work, result: NotebookResult, documents: Sequence[str], fixing: bool
) -> list[Hold]:
    """`documents` are the student's files that may hold written answers."""
    found = [*_blank_answers(master, work, documents)]
    failed = any(verdict.failure for verdict in result.verdicts)
    if failed or result.slips:
        found += _newer_syntax(work, result)
    if failed:
        found += _surroundings(work, result)
    own = [*work.strays, *(work.doubts if failed else ())]
    if failed and fixing and not found and not own:
        found += _does_not_run(master, work, result)
    return list(dict.fromkeys(own + [Hold(kind, master.name, *rest) for kind, *rest in found]))


def _blank_answers(master: Master, work: Work, documents: Sequence[str]) -> _Found:
    if work.stray_prose:
        where = f"{work.file} has other text (“{' '.join(work.stray_prose.split()[:8])[:80]} ...”)"
    else:
        where = f"the hand-in has {', '.join(documents[:3])}"
    for cell in master.having("manual") if work.stray_prose or documents else ():
        if cell.is_filled_in and not work.answers.get(cell.name):
            advice = "read it, and mark the answer by hand if it is there"
            yield "blank answer", cell.name, f"{cell.name} is blank, but {where}; {advice}"


def _newer_syntax(work: Work, result: NotebookResult) -> _Found:
    lines = [error.place.code for error in result.errors if error.kind == "syntax" and error.place]
    lines += [slip.cause.code for slip in result.slips if not is_readable(slip.cause.code.strip())]
    if line := next(filter(may_be_newer, lines), "").strip():
        advice = "grade with a newer one, or correct the line in `cardlab mark`"
        text = f"{work.file} may need a newer Python than {_PYTHON}, at `{line}`; {advice}"
        yield "newer python", line, text


def _surroundings(work: Work, result: NotebookResult) -> _Found:
    """What the grader's Python lacks, refuses or does differently from the student's."""
    failed = {verdict.name: verdict.failure for verdict in result.verdicts if verdict.failure}
    for failure in [*(e for e in result.errors if e.place), *failed.values()]:
        name, line = failure.subject, failure.place.code if failure.place else ""
        if failure.kind == "lacking":
            yield "lacking", name, (
                f"{work.file} imports {name}, which the grader lacks; install it, or ask for it if "
                "it is the student's own, and run `cardlab grade` with --force"
            )  # fmt: skip
        elif failure.kind == "limit" and line.startswith(("import ", "from ")):
            advice = f"raise {name} under [limits] in course.toml"
            yield "limit", line, f"{work.file} meets a limit at `{line}`; {advice}"
    if any(failure.kind == "refused" for failure in failed.values()):
        yield "refused", "", f"{work.file} fails a test on something that was refused. {SANDBOX}"
    for check in sorted(work.seen_passing & failed.keys())[:1]:
        yield "seen passing", check, (
            f"{work.file} was saved with the check {check} passing, but it fails here; the "
            "student may have run code that is not in the file, so look at it, or ask them"
        )  # fmt: skip


def _does_not_run(master: Master, work: Work, result: NotebookResult) -> _Found:
    """A substantial answer that is still not defined, or that crashes in most tests."""
    failed = {verdict.name: verdict.failure for verdict in result.verdicts if verdict.failure}
    undefined = {failure.subject for failure in failed.values() if failure.kind == "undefined"}
    for cell in master.having("answer"):
        errors = [error for error in result.errors if error.answer == cell.name]
        source = work.answers.get(cell.name, "")
        is_lost = _is_lost(source, errors, undefined & set(cell.defines))
        if is_lost and _is_substantial(source, cell.solution):
            text = f"{cell.label} in {work.file} does not run ({_brief(errors[0])}); {_CORRECT}"
            yield "does not run", cell.label, text
            return
    points = {cell.name: cell.points for cell in master.having("test")}
    lost: Counter[Place] = Counter()
    for name, failure in failed.items():
        if failure.error in CRASHES and failure.place:
            lost[failure.place] += points[name]  # type: ignore[assignment]
            if lost[failure.place] * 2 > sum(points.values()):
                text = f"most tests of {work.file} hit one error ({_brief(failure)}); {_CORRECT}"
                yield "does not run", "", text
                return


def _is_lost(source: str, errors: Sequence[Failure], missed: set[str]) -> bool:
    """Whether tests miss a name of this answer, and would even with its broken parts left out."""
    if not any(error.kind == "syntax" for error in errors):  # which stays if no fix won anything
        return bool(errors and missed)
    rest = defined(readable(source)[0])
    return not rest or not missed <= rest


def _is_substantial(source: str, solution: str) -> bool:
    size, usual = (len(re.findall(r"(?m)^ *[^#\s]", text)) for text in (source, solution))
    return size >= min(SUBSTANTIAL_LINES, usual)


def _brief(failure: Failure) -> str:
    return ", ".join(filter(None, [failure.error, str(failure.place or "")[:100]]))
