"""Finds why Python cannot read a cell, by trying small changes and keeping the likeliest.

There is one edit if it is clear what was meant. Otherwise there is one for each meaning.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from cardkit.code.frames import cell_key
from cardkit.code.running import compiled_cell
from cardkit.code.syntax import LONGEST_CELL
from cardkit.diagnosis import indentation, oddness
from cardkit.diagnosis.model import Diagnosis, Edit
from cardkit.diagnosis.rewrites import NAME, QUOTE, UNCLOSED, UNOPENED, rewrites
from cardkit.diagnosis.unreadable import (
    HEADER,
    Guess,
    Unreadable,
    alone,
    balance,
    masked,
    opens_block,
)

UNRECOGNISED = "Python cannot read a line"
MOST_CHARACTERS = 600_000  # parsed in all, for the guesses at one statement
LONGEST_STATEMENT = 5000  # characters
MOST_SLIPS = 5  # in one statement
_TOUCHING = re.compile(r"""\w(["'])\1(?!\1).|[^"'](["'])\2\w""")  # two texts, with nothing between


@lru_cache(maxsize=64)
def diagnose_syntax(source: str) -> Diagnosis | None:
    """Why Python cannot read this cell, or None if it can. Of several errors, the topmost."""
    try:
        compiled_cell(source, "<cell>")
        return None
    except SyntaxError as error:
        guesses = [_unrecognised(error.lineno or 1, error.msg)]
    except Exception:
        return None
    with suppress(Exception):  # such as a null byte, or brackets nested too deeply
        guesses = len(source) <= LONGEST_CELL and _guesses(Unreadable(source)) or guesses
    least = min(guess.cost for guess in guesses)
    best = [guess for guess in guesses if guess.cost == least]
    edits = tuple(Edit.between(source, s) for s in dict.fromkeys(g.source for g in best) if s)
    reasons = list(dict.fromkeys(guess.why for guess in best if guess.line == best[0].line))
    why = " Or else ".join(reasons[:2])
    lines = source.split("\n")[: best[0].line]
    owners = re.findall(r"(?mi)^(?:class|def) +(\w+)", "\n".join(lines[:-1]))
    within = owners[-1] if owners and lines[-1][:1].isspace() else ""
    code = lines[-1].strip()
    return Diagnosis(best[0].kind, cell_key(source), len(lines), why, code, edits, within)


def _unrecognised(line: int, message: str) -> Guess:
    return Guess(UNRECOGNISED, line, f"Python cannot read this line ({message}).", "")


def _guesses(cell: Unreadable) -> list[Guess]:
    error = indentation.read_above(cell, cell.source)
    if isinstance(error, SyntaxError) and (line := error.lineno or 1) < cell.bad:
        return indentation.guesses(cell, line) or [_unrecognised(line, error.msg)]
    if cell.bad == len(cell.lines):
        return []
    for last in cell.endings():
        if len(cell.text(cell.bad, last)) > LONGEST_STATEMENT:
            continue
        if found := _Search(cell, last).guesses():
            return found
    return [_fact(cell)]


def _fact(cell: Unreadable) -> Guess:
    """What can be said of a statement for which no fix was found."""
    code = masked(cell.text(cell.bad, cell.endings()[0])).rstrip()
    if re.search("[\"']", code):
        return Guess(QUOTE, cell.bad, "the quotes here do not come in pairs.", "")
    if balance(code) > 0:
        return Guess(UNCLOSED, cell.bad, "a bracket is opened here and never closed.", "")
    if balance(code) < 0:
        return Guess(UNOPENED, cell.bad, "a bracket is closed here that was never opened.", "")
    if re.search(r"([-+*/%=<>]|\b(if|elif|while|and|or|not|in)) *:?$", code):
        return Guess("A line is not finished", cell.bad, "this line is not finished.", "")
    return Guess(UNRECOGNISED, cell.bad, "Python cannot read this line.", "")


class _Search:
    """Looks for fixes of the bad statement, assuming that it ends on line `last`."""

    def __init__(self, cell: Unreadable, last: int) -> None:
        self.cell, self.last, self.budget = cell, last, MOST_CHARACTERS
        self.statement = cell.text(cell.bad, last)
        self.others = oddness.words("\n".join(cell.code[: cell.bad] + cell.code[last + 1 :]))
        self.written = set(re.findall(r"\w+", self.statement))
        depth = cell.depth(cell.bad)
        is_header = re.match(HEADER, self.statement) or opens_block(self.statement)
        self.has_block = bool(is_header) and cell.depth(cell.below(last)) > depth
        outer = [n for n in cell.statements if cell.depth(n) < depth]
        self.in_class = bool(outer) and cell.code[outer[-1]].lstrip().startswith("class ")

    def guesses(self) -> list[Guess]:
        above, below = self.cell.lines[1 : self.cell.bad], self.cell.lines[self.last + 1 :]
        fixes = self._fixes(self.statement, MOST_SLIPS)
        found = [replace(fix, source="\n".join([*above, fix.source, *below])) for fix in fixes]
        return found if self.budget > 0 else []  # an unfinished search may have missed a meaning

    def _fixes(self, statement: str, slips: int) -> list[Guess]:
        """A fix for each meaning. Else a fix of one certain slip, if the rest can then be fixed."""
        meanings: dict[str, Guess] = {}
        partial = []
        for guess in self._changes(statement):
            if tree := alone(guess.source):
                guess = replace(guess, cost=guess.cost + self._oddness(guess, tree))
                known = meanings.setdefault(ast.dump(tree), guess)
                meanings[ast.dump(tree)] = min(known, guess, key=lambda one: one.cost)
            elif guess.cost == 0:
                partial.append(guess)
        if found := [guess for guess in meanings.values() if guess.cost < oddness.ABSURD]:
            return found
        return next(([g] for g in partial if slips > 1 and self._fixes(g.source, slips - 1)), [])

    def _changes(self, statement: str) -> Iterator[Guess]:
        code = masked(statement)
        for rewrite in rewrites(statement):
            for changed, place, why, cost in rewrite.tries(statement, code):
                self.budget -= len(changed) + 50
                if self.budget <= 0:
                    return
                line = self.cell.bad + statement.count("\n", 0, place)
                yield Guess(rewrite.kind, line, why, changed, cost)

    def _oddness(self, guess: Guess, tree: ast.Module) -> int:
        if self.has_block and not opens_block(guess.source):
            return oddness.ABSURD
        if guess.cost == 0:
            return 0
        strangers = oddness.strangers(oddness.words(masked(guess.source)), self.others)
        made_up = {word.lstrip(".") for word in strangers} - self.written
        odd = 2 * len(strangers) + oddness.of_statement(tree, self.in_class)
        odd += 3 * (len(_TOUCHING.findall(guess.source)) > len(_TOUCHING.findall(self.statement)))
        return odd + oddness.ABSURD * bool(made_up and guess.kind not in (NAME, UNOPENED))
