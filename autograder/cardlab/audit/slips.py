"""Beginners' slips, made automatically in a right answer. This knows nothing of the diagnoser."""

import ast
import keyword
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from cardkit.code.syntax import first_line, statements

TEXT = re.compile(r'''#[^\n]*|"""(?:\\.|[^\\])*?"""|(["'])(?:\\.|[^\\\n])*?\1''', re.DOTALL)
# By kind: a pattern, and what takes its place. Comments and the insides of strings never match.
REWRITES = {
    "colon left out": (r":$", ""),
    "closing bracket left out": (r"[])}]", ""),
    "opening bracket left out": (r"[(\[{]", ""),
    "bracket doubled": (r"\)", "))"),
    "comma left out": (r",(?!\s*[])}])", ""),
    "quote left out": (r"""(?<=\0)["']|["'](?=\0)""", ""),
    "curly quotes": (r'(?<!")"(\0+)"(?!")', r"“\1”"),
    "one space too many": (r"^(?= *\w)", " "),
    "one space too few": (r"^ (?= *\w)", ""),
    "a tab": (r"^    (?= *\w)", "\t"),
    "block not indented": (r"(?<=:\n)    ", ""),
    "= for ==": (r"==", "="),
    "== for =": (r"(?<=\w) = ", " == "),
    "=< for <=": (r"([<>])=", r"=\1"),
    "else if": (r"\belif\b", "else if"),
    "&& for and": (r"\band\b", "&&"),
    "capital keyword": (r"\b(class|def|if|for|while|return|import)\b", lambda m: m[0].title()),
    "true for True": (r"\b(True|False|None)\b", lambda m: m[0].lower()),
    "print without parentheses": (r"\bprint\((.+)\)$", r"print \1"),
    "self. left out": (r"\b(self|cls)\.", ""),
    "Self for self": (r"\bself(?=\.)", "Self"),
    "parameter self left out": (r"(?<=def )(\w+\()self(?:, )?", r"\1"),
    "class name left out": (r"\b[A-Z]\w+\.(?=_?[A-Z_]+\b)", ""),
    "__int__": (r"(?<=def )__init__", "__int__"),
    "single underscores": (r"(?<=def )_(_[a-z]+_)_", r"\1"),
    "class in small letters": (r"(?<=^class )[A-Z]", lambda m: m[0].lower()),
    "decorator left out": (r"^ +@(classmethod|staticmethod)\n", ""),
    "super without parentheses": (r"\bsuper\(\)", "super"),
    "method not called": (r"(\.[a-z_]+)\(\)", r"\1"),
    "object not made": (r"(?<== )([A-Z]\w+)\(\)", r"\1"),
    "append[...]": (r"\.append\((.+)\)$", r".append[\1]"),
    "(...) for [...]": (r"(?<=\w)\[([\w.-]+)\]", r"(\1)"),
    ".length": (r"\blen\(([\w.]+)\)", r"\1.length"),
    "int left out": (r"\bint\((input\(.*\))\)$", r"\1"),
    "str left out": (r"(?<=\+ )str\(([\w.]+)\)", r"\1"),
    "range left out": (r"(?<= in )range\(([\w.]+|len\([\w.]+\))\)", r"\1"),
    "arguments swapped": (r"(?<!class )\b([A-Z]\w+)\(([a-z]\w*), ([a-z]\w*)\)", r"\1(\3, \2)"),
}

Made = tuple[str, int, int, str, set[int]]  # kind, start, end, new text, further right lines


@dataclass(frozen=True)
class Slipped:
    """One answer cell with one slip in it."""

    kind: str
    cell: str
    lines: frozenset[int]  # a diagnosis is at the right line if it names one of these
    source: str = field(repr=False)

    @property
    def code(self) -> str:
        return self.source.split("\n")[min(self.lines) - 1].strip()


def sample(answers: Mapping[str, str], seed: str, most: int) -> list[Slipped]:
    """Slips at random places, the kinds in a random order and each as often as the next."""
    chance = random.Random(seed)
    by_kind = defaultdict(list)
    for cell, source in answers.items():
        for slip in slips(cell, source, chance):
            by_kind[slip.kind].append(slip)
    piles = [chance.sample(pile, len(pile)) for pile in by_kind.values()]
    chance.shuffle(piles)
    return [slip for layer in zip_longest(*piles) for slip in layer if slip][:most]


def slips(cell: str, source: str, chance: random.Random) -> Iterator[Slipped]:
    """Every slip that can be made in this cell."""
    code = TEXT.sub(_hidden, source)
    spans = [(n.lineno, n.end_lineno) for n in _nodes(source) if _is_bracketed(n)]
    made = [*_rewritten(source, code), *_misspelt(code, chance), *_rebuilt(source)]
    for kind, start, end, new, others in made:
        lines = others or {source.count("\n", 0, start) + 1}
        if "bracket" in kind:  # either end of the pair will do
            lines |= {line for span in spans if lines & set(span) for line in span}
        yield Slipped(kind, cell, frozenset(lines), source[:start] + new + source[end:])


def _hidden(found: re.Match[str]) -> str:
    """A comment as spaces, or a string with null characters between its quotes."""
    if found[0].startswith("#"):
        return " " * len(found[0])
    quotes = 1 if found[1] else 3
    return found[0][:quotes] + "\0" * (len(found[0]) - 2 * quotes) + found[0][-quotes:]


def _nodes(source: str) -> list[Any]:
    return [node for statement in statements(source) for node in ast.walk(statement)]


def _is_bracketed(node: ast.AST) -> bool:
    displays = ast.List, ast.Tuple, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.GeneratorExp
    return isinstance(node, (ast.Call, *displays))


def _rewritten(source: str, code: str) -> Iterator[Made]:
    for kind, (pattern, new) in REWRITES.items():
        for found in re.finditer(pattern, code, re.MULTILINE):
            if isinstance(new, str):
                groups = [source[slice(*found.span(n))] for n in range(found.re.groups + 1)]
                text = re.sub(r"\\(\d)", lambda number: groups[int(number[1])], new)  # noqa: B023
            else:
                text = new(found)  # type: ignore[operator]
            yield kind, *found.span(), text, set()


def _misspelt(code: str, chance: random.Random) -> Iterator[Made]:
    """A letter is dropped, doubled, or swapped with the next."""
    for found in re.finditer(r"\b_*[A-Za-z]\w{3,}", code):
        word = found[0]
        at = chance.choice([i for i in range(1, len(word)) if word[i].isalpha()] or [1])
        left, letter, right = word[:at], word[at], word[at + 1 :]
        typo = chance.choice(
            [left + right, left + 2 * letter + right, left[:-1] + letter + left[-1] + right]
        )
        dotted = code[: found.start()].endswith(".")
        kind = "keyword" if keyword.iskeyword(word) else "attribute" if dotted else "name"
        if typo != word:
            yield f"{kind} misspelt", *found.span(), typo, set()


def _rebuilt(source: str) -> Iterator[Made]:
    """The slips that need the shape of the code."""
    lines, nodes = source.splitlines(keepends=True), _nodes(source)

    def whole_lines(first: int, last: int) -> tuple[int, int]:
        return len("".join(lines[: first - 1])), len("".join(lines[:last]))

    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and node.col_offset == 0:
            names = {alias.asname or alias.name for alias in node.names}
            uses = {n.lineno for n in nodes if isinstance(n, ast.Name) and n.id in names}
            if uses and node.lineno == node.end_lineno:
                yield "import left out", *whole_lines(node.lineno, node.lineno), "\n", uses
        if not isinstance(node, ast.ClassDef):
            continue
        methods: list[Any] = [n for n in node.body if isinstance(n, ast.FunctionDef)]
        for method in methods:
            first = first_line(method)
            start, end = whole_lines(first, node.end_lineno or first)
            flat = re.sub(r"(?m)^    ", "", source[start:end])
            yield "methods outside the class", start, end, flat, {first, method.lineno}
            last = method.body[-1]
            start, end = whole_lines(last.lineno, last.end_lineno)
            marks = set(map(ast.unparse, method.decorator_list))
            if "property" in marks and re.fullmatch(r"return self\.\w+", ast.unparse(last)):
                itself = re.sub(r"self\.\w+", f"self.{method.name}", source[start:end])
                yield "property reads itself", start, end, itself, set()
            if method.name != "__init__":
                continue
            margin = " " * last.col_offset
            for other in methods:
                if not other.decorator_list and not other.name.startswith("_"):
                    hiding = f"{source[start:end].rstrip()}\n{margin}self.{other.name} = 0\n"
                    yield "variable hides a method", start, end, hiding, {last.end_lineno + 1}
            for part in method.body:
                if ast.unparse(part).startswith("super().__init__(") and len(method.body) > 1:
                    span = whole_lines(part.lineno, part.end_lineno)
                    yield "super().__init__ left out", *span, "\n", {method.lineno, part.lineno}
