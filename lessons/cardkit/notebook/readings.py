"""The ways to run a student's notebook as a program, called readings. A tidy one has only one.

The grader, `load_earlier`, `progress` and `hand_in` all start from these, and so they agree.
"""

import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cardkit.code.syntax import defined, used
from cardkit.notebook.answers import EMPTY, Cell, is_blank
from cardkit.notebook.needs import needed, split, support, without_trials

AS_WRITTEN, ANSWERS_ONLY, TESTS_LAST = "as written", "answers only", "tests last"
STUDENTS_ROLES, TEST_ROLES = ("answer", ""), ("test", "hidden")


@dataclass(frozen=True)
class Reading:
    """Code cells in the order to run them."""

    kind: str
    cells: tuple[Cell, ...]

    @property
    def tested(self) -> tuple[Cell, ...]:
        """The cells, without the student's own after the last test, which no test can see."""
        last = max((i for i, cell in enumerate(self.cells) if cell.role), default=-1)
        return self.cells[: last + 1]

    @property
    def own(self) -> list[str]:
        """The code of the cells that the student added, if a test can see it."""
        return [cell.source for cell in self.tested if not cell.role]


def readings(
    cells: Sequence[Cell],
    places: Mapping[str, int],
    course: Sequence[Cell],
    known: Collection[str] = (),
) -> list[Reading]:
    """The readings, the likeliest first. Those of a tidy notebook are all alike.

    `places` says which of the `cells` holds each started answer. `course` has the given, answer
    and test cells in the course's order, and `known` the names that the given ones provide.
    """
    written = _as_written(cells, places)
    bare = tuple(_answers_only(cells, places, course, known))
    untried = (
        replace(c, source=without_trials(c.source, tuple(known))) if c.role == "answer" else c
        for c in bare
    )
    found = [
        Reading(AS_WRITTEN, tuple(_hidden_beside_checks(written))),
        Reading(ANSWERS_ONLY, tuple(untried)),
        Reading(ANSWERS_ONLY, bare),
        Reading(AS_WRITTEN, written),
    ]
    first_test = next((i for i, cell in enumerate(written) if cell.role in TEST_ROLES), 0)
    if touched(written, [cell.source for cell in written[first_test:] if not cell.role]):
        # The student went on working below the checks, and ran those again by hand.
        tests_last = sorted(written, key=lambda cell: cell.role in TEST_ROLES)
        found.append(Reading(TESTS_LAST, tuple(tests_last)))
    return found


def touched(cells: Sequence[Cell], sources: Sequence[str]) -> set[str]:
    """The names that the answers define or use, and that these sources set or change."""
    answers = [cell.source for cell in cells if cell.role == "answer"] if sources else []
    names = {name for source in answers for name in defined(source) | used(source)}
    parts = (part for source in sources for part in split(source))
    return names & {name for part in parts for name in part.binds | part.changes}


def _as_written(cells: Sequence[Cell], places: Mapping[str, int]) -> tuple[Cell, ...]:
    answers = {index: name for name, index in reversed(list(places.items()))}
    code = []
    for index, cell in enumerate(cells):
        if index in answers:
            code.append(Cell(cell.code, name=answers[index], role="answer"))
        elif cell.kind == "code" and _does_something(cell):
            is_copy = cell.role == "answer" and cell.name in places
            code.append(Cell(cell.source) if is_copy else cell)
    return tuple(_thinned(code, "practice"))


def _does_something(cell: Cell) -> bool:
    return cell.role in TEST_ROLES or not is_blank(cell.source)


def _thinned(cells: Sequence[Cell], role: str) -> Iterator[Cell]:
    """The cells. Of those in this role, keep only the statements that the student needs."""
    own = [cell.source for cell in cells if cell.role in STUDENTS_ROLES]
    among = [index for index, cell in enumerate(cells) if cell.role == role]
    names = {name for source in own for name in used(source)}
    known = {name for source in own for name in defined(source)}
    kept = defaultdict(list)
    for index, text in needed(cells, among, names, known):
        kept[index].append(Cell(text))
    for index, cell in enumerate(cells):
        yield from kept[index] if cell.role == role else [cell]


def _hidden_beside_checks(cells: Sequence[Cell]) -> Iterator[Cell]:
    """Move the student's cells that lie between a check and its hidden tests to after those.

    The hidden tests then see the same values as the check did.
    """
    waiting: list[Cell] = []
    rest: list[Cell] = []  # since the last check, answer or hidden test
    checked = False
    for cell in cells:
        rest.append(cell)
        if cell.role == "hidden" and checked:
            waiting += [other for other in rest if not other.role]
            yield from (other for other in rest if other.role)
            rest = []
        elif cell.role in ("test", "answer"):
            yield from waiting + rest
            waiting, rest, checked = [], [], cell.role == "test"
    yield from waiting + rest


def _answers_only(
    cells: Sequence[Cell], places: Mapping[str, int], course: Sequence[Cell], known: Collection[str]
) -> Iterator[Cell]:
    scratch = [
        cell if cell.role in (*STUDENTS_ROLES, "practice") or index in places.values() else EMPTY
        for index, cell in enumerate(cells)
    ]
    done: set[str] = set()
    for cell in course:
        if cell.role == "answer" and cell.name in places:
            needs = support(scratch, places[cell.name], places.values(), known)
            yield from (Cell(text) for text in needs.before if text not in done)
            yield replace(cell, source=cells[places[cell.name]].code)
            yield from (Cell(text) for text in needs.after if text not in done)
            done.update(needs.before, needs.after)
        elif _does_something(cell):
            yield cell


def students_code(reading: Reading) -> list[Cell]:
    """The cells that a later notebook runs to get the student's classes from this reading.

    Cells after the last test may add to that, as `Hand.extra = ...` does, but not redefine it.
    """
    cells = list(reading.tested)
    below = [part for cell in reading.cells[len(cells) :] for part in split(cell.source)]
    taken = {name for cell in cells for name in defined(cell.source)} if below else set()
    cells += [Cell(p.text) for p in below if (p.binds or p.changes) and not p.binds & taken]
    cells = [cell for cell in _thinned(cells, "given") if cell.role in STUDENTS_ROLES]
    # A `sum = 0` in a scratch cell or under the class must not hide `sum` in later notebooks.
    answers = [without_trials(cell.source) for cell in cells if cell.role]
    hiding = {name for cell in cells for name in defined(cell.source)} & set(vars(builtins))
    hiding -= {name for source in answers for name in used(source) | defined(source)}
    return cells + [Cell(f"del {name}") for name in sorted(hiding)]
