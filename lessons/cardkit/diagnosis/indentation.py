"""Guesses at lines that start too far to the left or to the right."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from cardkit.diagnosis import oddness
from cardkit.diagnosis.unreadable import Guess, Unreadable, attempt

KIND = "A line is wrongly indented"
_PLAIN = r"(?!class |def )\w"  # not indented, and not a definition
MOST_CHARACTERS = 300_000  # parsed in all


def read_above(cell: Unreadable, source: str) -> ast.Module | SyntaxError:
    """Parse the cell, or an edited `source` of it, down to its first unreadable statement."""
    if cell.bad == len(cell.lines):
        return attempt(source)
    lines = source.split("\n")[: cell.bad - len(cell.lines)]
    margin = re.sub(r"\S.*", "", cell.lines[cell.bad])
    return attempt("\n".join([*lines, f"{margin}def _(): pass"]))


def guesses(cell: Unreadable, at: int) -> list[Guess]:
    """The moves that take Python furthest past its error on line `at`."""
    starts = list(cell.statements)
    steps = Counter(cell.depth(b) - cell.depth(a) for a, b in pairwise(starts))
    step = max((4, 2, 3, 8, 1), key=lambda width: steps[width] + (width == 4))
    is_parsed = isinstance(attempt(cell.source, whole=False), ast.Module)
    found: list[tuple[int, Guess]] = []
    for count, (guess, last) in enumerate(_moves(cell, at, step)):
        if count * len(cell.source) > MOST_CHARACTERS:
            return []
        result = read_above(cell, guess.source)
        if isinstance(result, SyntaxError):
            # Another error may be left, but not right below the lines that were moved.
            reach = (result.lineno or 0) - guess.source.count("\n") + cell.source.count("\n")
            if is_parsed and isinstance(attempt(guess.source, whole=False), SyntaxError):
                continue
            if reach <= cell.below(cell.statements.get(max(at, last), at)) and reach < cell.bad:
                continue
            above = max((n for n in starts if n < reach and not _opens(cell, n)), default=0)
            result = attempt("\n".join(guess.source.split("\n")[: cell.statements.get(above, 0)]))
        else:
            reach = cell.bad + 1
        odd = oddness.of_layout(result, step) if isinstance(result, ast.Module) else 0
        if odd < oddness.ABSURD:
            found.append((reach, replace(guess, cost=guess.cost + 10 * odd)))
    furthest = max((reach for reach, _ in found), default=0)
    return [guess for reach, guess in found if reach == furthest]


def _opens(cell: Unreadable, first: int) -> bool:
    return cell.code[cell.statements[first]].endswith(":")


def _moves(cell: Unreadable, at: int, step: int) -> Iterator[tuple[Guess, int]]:
    """The changes of indentation to try, each with the last statement that it moves."""
    starts = list(cell.statements)
    if tabbed := [n for n in starts if re.match(r" *\t", cell.lines[n])]:
        why = "this line is indented with a tab, and others with spaces. Use spaces everywhere."
        for cost, width in enumerate((4, 8)):  # Jupyter draws a tab as 4 spaces
            source = re.sub(r"(?m)^[ \t]+", lambda m: m[0].expandtabs(width), cell.source)  # noqa: B023
            nearest = min(tabbed, key=lambda n: abs(n - at))
            yield Guess("Tabs and spaces are mixed", nearest, why, source, cost - 2), at
    above = [n for n in starts if n <= at]
    depths = {0} | {cell.depth(n) + step * _opens(cell, n) for n in above}
    depths |= {cell.depth(n) for n in [*above, cell.below(cell.statements[above[-1]])]}
    # Python notices a line that opens a block, or stands first in one, only further down.
    strays = [
        n
        for before, n in pairwise(above[:-2])
        if cell.depth(n) % step or (cell.depth(before) > step and re.match(_PLAIN, cell.code[n]))
    ]
    for first in above[:-3:-1] + strays[:-3:-1]:
        was = cell.depth(first)
        for group in _groups(cell, first):
            for side in ([d for d in depths if d < was], [d for d in depths if d > was]):
                for rank, depth in enumerate(sorted(side, key=lambda d: abs(d - was))[:5]):
                    if _leaves_class(cell, group, depth - was, step):
                        continue
                    cost = rank + 3 * (first != above[-1]) + _stretch(cell, group)
                    if was == 0 and depth == cell.depth(at) and cell.depth(max([0, *above[:-2]])):
                        # One unindented line, between two that are indented alike.
                        cost = _stretch(cell, group)
                    yield _moved(cell, group, depth - was, cost), group[-1]
    if head := _empty_head(cell, at) or _empty_head(cell, cell.below(cell.statements[above[-1]])):
        last = cell.statements[head]
        why = "nothing is indented under this line. Write its code, or `pass` for now."
        filled = f"{cell.lines[last]}\n{' ' * (cell.depth(head) + step)}pass"
        yield Guess("A block is empty", head, why, cell.changed({last: filled}), 2), head


def _leaves_class(cell: Unreadable, group: list[int], shift: int, step: int) -> bool:
    """Whether the move would take a method from its place in a class, or to the margin."""
    has_class = any(cell.code[n].startswith("class ") for n in cell.statements if n < group[0])
    members = (n for n in group if re.match(r"\s+(def |@)", cell.code[n]))
    return has_class and any(cell.depth(n) in (step, -shift) for n in members)


def _groups(cell: Unreadable, first: int) -> Iterator[list[int]]:
    """The statement alone, and with more and more of those below it that may belong with it."""
    group = [first]
    yield group
    for n in (n for n in cell.statements if n > first):
        if cell.depth(n) < cell.depth(first):
            break
        if cell.depth(n) == cell.depth(first) and len(group) > 1 and _is_stop(cell, group, n):
            yield group
        group = [*group, n]
    if group[1:]:
        yield group


def _is_stop(cell: Unreadable, group: list[int], following: int) -> bool:
    """Whether to try a group that ends here. In a long run of lines, only some ends are tried."""
    starts_anew = not cell.code[following - 1] and not re.match(r"\s*(def|@)", cell.code[following])
    return len(group) < 6 or starts_anew


def _stretch(cell: Unreadable, group: list[int]) -> int:
    """The cost of moving several statements, unless they may all belong in an empty block above."""
    others = [n for n in group[1:] if cell.depth(n) == cell.depth(group[0])]
    if head := _empty_head(cell, group[0]):
        is_class = cell.code[head].startswith("class ")
        return not is_class and any(not cell.lines[n - 1].strip() for n in others)
    return bool(others)


def _empty_head(cell: Unreadable, number: int) -> int:
    """The statement above this line, if it opens a block that this line is not in; or 0."""
    head = max((n for n in cell.statements if n < number), default=0)
    return head if head and _opens(cell, head) and cell.depth(head) >= cell.depth(number) else 0


def _moved(cell: Unreadable, group: list[int], shift: int, cost: int) -> Guess:
    numbers = range(group[0], cell.statements[group[-1]] + 1)
    lines = {
        n: " " * (cell.depth(n) + shift) + cell.lines[n].lstrip()
        for n in numbers
        if cell.lines[n].strip()
    }
    spaces = "one space" if abs(shift) == 1 else f"{abs(shift)} spaces"
    which = f"lines {numbers[0]} to {numbers[-1]} start" if group[1:] else "this line starts"
    why = f"{which} with {spaces} too {'few' if shift > 0 else 'many'}."
    if shift > 0 and (head := _empty_head(cell, group[0])):
        why += f" What belongs to line {head} must be indented under it."
    return Guess(KIND, group[0], why, cell.changed(lines), cost)
