"""A cell that Python cannot read, taken apart so that each statement can be read by itself."""

import ast
import re
import warnings
from dataclasses import dataclass

from cardkit.code.syntax import plain_tree

TEXT = "\ue000"  # stands for each character of a string
HEADER = r"\s*(?i:class|def|if|elif|else|for|while|try|except|finally|with)\b"
_HIDDEN = re.compile(
    r"""\#[^\n]* | (?:\b[rbfRBF]{1,2})? (?<!\\)
    (?: ("{3}|'{3}) (?:\\.|[^\\])*? \1 | (["']) (?:\\.|[^\\\n])*? \2 )""",
    re.DOTALL | re.VERBOSE,
)
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%%?[a-z]|![a-z]).*")
# What a statement with this first word needs before it and after it.
_SURROUNDINGS = {
    "elif": ("if _: pass\n", ""),
    "else": ("if _: pass\n", ""),
    "except": ("try: pass\n", ""),
    "finally": ("try: pass\n", ""),
    "try": ("", "\nfinally: pass"),
    "@": ("", "\ndef _(): pass"),
}


@dataclass(frozen=True)
class Guess:
    kind: str
    line: int
    why: str
    source: str  # the whole cell, changed
    cost: int = 0  # the higher, the less likely it is what was meant


def attempt(source: str, whole: bool = True) -> ast.Module | SyntaxError:
    """The tree, or the error. Only in a `whole` cell is a `return` outside a function an error."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = plain_tree(_MAGIC.sub(r"\1pass", source) if whole else source)
            if whole:
                compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        except SyntaxError as error:
            return error
    return tree


def alone(statement: str) -> ast.Module | None:
    """The tree of one statement, if Python can read it. One that opens a block is given a body."""
    statement = statement.strip()
    word = re.split(r"(?<=@)|(?<=\w)\b", statement, maxsplit=1)[0]
    before, after = _SURROUNDINGS.get(word, ("", ""))
    if ":" in statement and opens_block(statement):
        before = "match _:\n " if word == "case" else before
        statement += "\n  case _: pass" if word == "match" else "\n  pass"
    tree = attempt(before + statement + after, whole=False)
    return tree if isinstance(tree, ast.Module) else None


def masked(source: str) -> str:
    """The source at the same length, with its comments blank and its strings filled with TEXT."""
    return _HIDDEN.sub(lambda m: re.sub(".", " " if m[0][0] == "#" else TEXT, m[0]), source)


def opens_block(statement: str) -> bool:
    return masked(statement).rstrip().endswith(":")


def balance(code: str) -> int:
    """How many more brackets are opened than closed."""
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


class Unreadable:
    """Lines are counted from 1."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines = ["", *source.split("\n")]
        self.code = ["", *(line.rstrip() for line in masked(source).split("\n"))]
        self._in_text = {
            n
            for found in _HIDDEN.finditer(source)
            if "\n" in found[0]
            for first in [source.count("\n", 0, found.start()) + 1]
            for n in range(first, first + found[0].count("\n"))
        }
        self.statements: dict[int, int] = {}  # first and last lines, down to the first bad one
        self.bad = self.below(0)  # the line on which that begins, or one past the end
        while self.bad < len(self.lines):
            text = self.text(self.bad, last := self._end(self.bad))
            if not (alone(text) or _MAGIC.match(text)):
                self._include_opening()
                break
            self.statements[self.bad] = last
            self.bad = self.below(last)

    def _end(self, first: int) -> int:
        """The line on which Python takes this statement to end."""
        still_open = 0
        for n in range(first, len(self.lines)):
            still_open += balance(self.code[n])
            if still_open <= 0 and n not in self._in_text and not self.code[n].endswith("\\"):
                break
        return n

    def _include_opening(self) -> None:
        """If a bracket was never opened, the bad statement may begin on a line above."""
        code = self.code[self.bad].lstrip()
        if balance(code) < 0:
            depth = self.depth(self.bad) + (code[0] in ")]}")
            head = max((n for n in self.statements if self.depth(n) < depth), default=0)
            if head and not self.code[self.statements[head]].endswith(":"):
                self.statements = {n: last for n, last in self.statements.items() if n < head}
                self.bad = head

    def endings(self) -> list[int]:
        """The lines on which the bad statement may have been meant to end, the likeliest first."""
        first = hanging = self.bad
        is_docstring = bool(re.match(r"""\s*(""|'')""", self.lines[first]))
        for n in range(first + 1, len(self.lines)):
            line = self.lines[n].strip()
            if is_docstring:
                ended = bool(re.search(r"""\w.*["']$""", self.text(first, hanging).strip(), re.S))
                ended = ended or bool(re.search(r"[=(:]|^return", line) and alone(line))
            else:
                ended = self.depth(n) + line.startswith(tuple(")]}")) <= self.depth(first)
                ended = ended or self.code[hanging].endswith(":")
            if line and not line.startswith("#"):
                if ended:
                    break
                hanging = n
        end = self._end(first)
        is_closed = not is_docstring and balance("".join(self.code[first : end + 1])) == 0
        if any(re.match(r"\s*(def|class|return)\b", code) for code in self.code[first + 1 : end]):
            is_closed = False  # the closing bracket belongs to another slip
        is_cut = is_closed and hanging < end and self.code[hanging].endswith(tuple("([{,"))
        return list(dict.fromkeys([end] * is_closed + [hanging] * (not is_cut)))

    def below(self, number: int) -> int:
        """The nearest line of code below this one, or one past the end."""
        return next((n for n in range(number + 1, len(self.code)) if self.code[n]), len(self.code))

    def depth(self, number: int) -> int:
        line = self.lines[number].expandtabs(4) if number < len(self.lines) else ""
        return len(line) - len(line.lstrip())

    def text(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first : last + 1])

    def changed(self, lines: dict[int, str]) -> str:
        return "\n".join(lines.get(n, line) for n, line in enumerate(self.lines) if n)
