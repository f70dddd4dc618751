"""A cell that Python cannot read, as the rules that guess at its slip see it."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_TEXT = re.compile(
    r"""\#[^\n]*
    | ("{3}|'{3}) (?:\\.|[^\\])*? \1
    | (["']) (?:\\.|[^\\\n])*? \2""",
    re.DOTALL | re.VERBOSE,
)
HEADER = re.compile(r"\s*(class|def|if|elif|else|for|while|try|except|finally|with|match|case)\b")


@dataclass(frozen=True)
class Guess:
    kind: str
    line: int
    why: str
    source: str  # the whole cell, changed


Guesses = Iterator[Guess]


def attempt(source: str) -> ast.Module | SyntaxError:
    """The cell's tree, or the error. IPython's magics are passed over."""
    plain = re.sub(r"(?m)^([ \t]*)(?:%%?[a-z]|![a-z]).*", r"\1pass", source)
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(plain)
            compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        except SyntaxError as error:
            return error
    return tree


def masked(source: str) -> str:
    """The source with its comments blank and its strings filled with quotes, at the same length."""
    return _TEXT.sub(lambda m: re.sub(".", " " if m[0][0] == "#" else '"', m[0]), source)


class Unreadable:
    """Lines are counted from 1."""

    def __init__(self, source: str, error: SyntaxError) -> None:
        self.source, self.message = source, error.msg
        self.lines = ["", *source.split("\n")]
        self.code = ["", *(line.rstrip() for line in masked(source).split("\n"))]
        self.at = min(max(error.lineno or 1, 1), len(self.lines) - 1)
        self.last = min(max(error.end_lineno or 1, self.at), len(self.lines) - 1)

    def above(self, number: int) -> int:
        """The nearest line of code above this one, or 0."""
        return next((n for n in range(number - 1, 0, -1) if self.code[n]), 0)

    def depth(self, number: int) -> int:
        return len(self.lines[number]) - len(self.lines[number].lstrip())

    def begins(self, number: int) -> int:
        """The line on which this line's statement begins."""
        first, open_brackets = number, 0
        for n in range(1, number + 1):
            first = n if open_brackets <= 0 else first
            open_brackets = max(open_brackets, 0) + balance(self.code[n])
        return first

    def changed(self, lines: dict[int, str]) -> str:
        return "\n".join(lines.get(n, line) for n, line in enumerate(self.lines) if n)

    def spliced(self, number: int, left: int, right: int, new: str) -> str:
        line = self.lines[number]
        return self.changed({number: line[:left] + new + line[right:]})


def balance(code: str) -> int:
    """How many more brackets are opened than closed."""
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
