"""When lost points may be our doing, a person is asked. Each doubt is a cause and its cure."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cardkit.checking.failures import Failure
from cardkit.code.syntax import binds, statements, used
from cardlab.grading.mend import Work
from cardlab.grading.newer import may_be_newer
from cardlab.grading.obstacles import SANDBOX, got, lacking
from cardlab.model import Master, NotebookResult

SUBSTANTIAL_LINES = 5
_CRASH = re.compile(r"(Name|UnboundLocal|Attribute|Type|Recursion)Error")
_LACKS = re.compile(r"(?:AttributeError: .* attribute '|TypeError: .*?\b(?=[A-Z]))(\w+)")
_PYTHON = "Python {}.{}".format(*sys.version_info)


def doubts(
    master: Master, work: Work, result: NotebookResult, documents: Sequence[str]
) -> Iterator[str]:
    """`documents` are the student's files that may hold written answers."""
    yield from map(str, work.strays)
    yield from _prose(master, work, documents)
    failed = {verdict.name: verdict.failure for verdict in result.verdicts if verdict.failure}
    if not failed and not result.slips:
        return
    lines = [_line(error) for error in result.errors if got(error).startswith("SyntaxError")]
    lines += [slip.before for slip in result.slips if not statements(slip.before.strip())]
    if line := next(filter(may_be_newer, lines), ""):
        yield (
            f"{work.file} may need a newer Python than {_PYTHON}, at `{line.strip()}`; "
            "grade with a newer one, or correct the line in `cardlab mark`"
        )
    if not failed:
        return
    yield from map(str, work.doubts)
    failures = [
        *(e for e in result.errors if not e.title.startswith("The given")),
        *failed.values(),
    ]
    code = [*result.answers.values(), *result.other_code]
    for failure in failures:
        if (name := lacking(failure)) and _is_needed(failure, code):
            yield (
                f"{work.file} imports {name}, which the grader lacks; install it, or ask for it if "
                "it is the student's own, and run `cardlab grade` with --force"
            )
        elif "limit" in dict(failure.rows) and re.match("import |from ", _line(failure)):
            yield f"{work.file} meets a limit at `{_line(failure)}`. {dict(failure.rows)['limit']}"
    if any("sandbox" in dict(failure.rows) for failure in failed.values()):
        yield f"{work.file} fails a test on something that was refused. {SANDBOX}"
    if passing := sorted(work.seen_passing & failed.keys()):
        yield (
            f"{work.file} was saved with the check {passing[0]} passing, but it fails here; the "
            "student may have run code that is not in the file, so look at it, or ask them"
        )


def _prose(master: Master, work: Work, documents: Sequence[str]) -> Iterator[str]:
    questions = [cell for cell in master.having("manual") if cell.is_filled_in]
    if blank := ", ".join(cell.name for cell in questions if not work.answers.get(cell.name)):
        cure = "read it, and mark the answer by hand if it is there"
        if work.stray_prose:
            start = " ".join(work.stray_prose.split()[:8])[:80]
            yield f"{blank} is blank, but {work.file} has other text (“{start} ...”); {cure}"
        elif documents:
            yield f"{blank} is blank, but the hand-in has {', '.join(documents[:3])}; {cure}"


def _line(failure: Failure) -> str:
    return dict(failure.rows).get("at", "").partition(":  ")[2]


def _is_needed(failure: Failure, code: Sequence[str]) -> bool:
    """Whether the import that failed may matter: a library that is never used does not."""
    names = binds(*statements(_line(failure)))
    inside = " in " in dict(failure.rows).get("at", "").partition(":")[0]
    is_answer = not failure.title.startswith("Running")
    wanted = {name for source in code for name in used(source)}
    takes_names = _line(failure).startswith("from ") and failure.title.startswith("Running your")
    return inside or is_answer or takes_names or not names or bool(names & {*wanted, "*"})


def misfit(
    work: Work, own: NotebookResult, carried: NotebookResult, earlier_code: Iterable[str]
) -> Iterator[str]:
    """The second run counts, but crashes on something that the student's earlier classes have.

    The doubt quotes nothing from that run, which had the solution in memory.
    """
    before, now = ({got(v.failure) for v in r.verdicts if v.failure} for r in (own, carried))
    wanted = {match[1] for error in now - before if (match := _LACKS.match(error))}
    if not wanted or carried.score < own.score:
        return
    if wanted & set(re.findall(r"\w+", "\n".join(earlier_code))):
        yield (
            f"{work.file} fails on the student's faulty earlier classes, and does not fit the "
            "solution's; correct the earlier fault in `cardlab mark`, or accept the points"
        )


def does_not_run(master: Master, work: Work, result: NotebookResult) -> Iterator[str]:
    """A substantial answer that Python cannot read or define, or that crashes in most tests."""
    failed = [verdict for verdict in result.verdicts if verdict.failure]
    cure = "correct the line in `cardlab mark`, or accept the points"
    undefined = any(v.failure and not v.failure.started for v in failed)
    for cell in master.having("answer") if failed else ():
        own = [
            e for e in result.errors if e.title.startswith(f"Running your cell for {cell.label} ")
        ]
        source = work.answers.get(cell.name, "")
        if own and _is_substantial(source, cell.solution) and (undefined or not statements(source)):
            yield f"{cell.label} in {work.file} does not run ({_brief(own[0])}); {cure}"
            return
    points = {cell.name: cell.points for cell in master.having("test")}
    crashes: Counter[str] = Counter()
    for verdict in failed:
        if verdict.failure and _CRASH.match(got(verdict.failure)) and _line(verdict.failure):
            crashes[_brief(verdict.failure)] += points[verdict.name]  # type: ignore[assignment]
    for crash, lost in crashes.most_common(1):
        if lost * 2 > sum(points.values()):
            yield f"most tests of {work.file} die of one error ({crash}); {cure}"


def _is_substantial(source: str, solution: str) -> bool:
    size, usual = (len(re.findall(r"(?m)^ *[^#\s]", text)) for text in (source, solution))
    return size >= min(SUBSTANTIAL_LINES, usual)


def _brief(failure: Failure) -> str:
    where = dict(failure.rows).get("at", "").partition(":")[0]
    return ", ".join(filter(None, [got(failure).split("\n")[0][:100], where]))
