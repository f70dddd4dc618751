"""Leaves a broken part out of a cell, so that the rest can run. All other lines keep their numbers.

Inside a function, the part becomes a `raise`: the function runs as far as that line.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import parso

from cardkit.code.running import compiled_cell
from cardkit.code.syntax import first_line, statements
from cardkit.diagnosis import Edit

_DEFINITION = re.compile(r"(?:async +)?(def|class) +(\w+)|@\w")
_METHOD = re.compile(r"def +\w+ *\( *(self|cls)\b|@\w")
_CLAUSE = re.compile(r"(else|elif|except|finally)\b")
# Stand-ins for the line that opens a block, so that the block can be parsed without it.
_FRAMES = {"def": "def f():", "class": "class C:", "for": "while 1:", "while": "while 1:"}


@dataclass(frozen=True)
class _Line:
    """A logical line: it goes on as long as a bracket or a string is open."""

    first: int
    last: int
    indent: int
    text: str

    @property
    def word(self) -> str:
        return re.split(r"\W", self.text.lstrip().removeprefix("async "))[0]

    def starts(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text.lstrip())


_Lines = Sequence[_Line]


def is_readable(source: str) -> bool:
    try:
        compiled_cell(source, "<part>")
    except SyntaxError:
        return False
    return True


def unreadable_part(source: str) -> Edit | None:
    """The edit that leaves out the first statement that Python cannot read."""
    return next(_unreadable(_logical_lines(source.expandtabs(4)), 0, ()), None)


def failing_part(source: str, line: int) -> Edit | None:
    """The edit that leaves out the part of a class that failed on this line as it was defined."""
    for owner in (node for node in statements(source) if isinstance(node, ast.ClassDef)):
        for member in owner.body:
            if owner.lineno < first_line(member) <= line <= (last := member.end_lineno or 0):
                return _replaced(first_line(member), last, member.col_offset, _emptied(member))
        for node in owner.decorator_list:
            if node.lineno <= line <= (last := node.end_lineno or 0):
                return _replaced(node.lineno, last, 0, "")
        if owner.lineno <= line < first_line(owner.body[0]) and owner.bases:
            return _replaced(owner.lineno, owner.lineno, 0, f"class {owner.name}:")
    return None


def _emptied(member: ast.stmt) -> str:
    """A constant stays, with nothing in it, so that a method can still compare with it."""
    match member:
        case ast.Assign([ast.Name(name)]):
            return f"{name} = ()"
    return "pass"


def _logical_lines(source: str) -> list[_Line]:
    lines = source.split("\n")
    # A stray quote may hide a definition from the parser.
    firsts = {n for n, text in enumerate(lines, 1) if _DEFINITION.match(text.lstrip())}
    found, starts = [], sorted(firsts.union(_starts(lines)))
    for first, following in zip(starts, [*starts[1:], len(lines) + 1], strict=False):
        text = re.sub(r"(\n[ ]*(#.*)?)+\Z", "", "\n".join(lines[first - 1 : following - 1]))
        found.append(_Line(first, first + text.count("\n"), len(text) - len(text.lstrip()), text))
    return found


def _starts(lines: list[str], top: int = 0) -> Iterator[int]:
    """Where statements begin. An open bracket ends at the next line that is not indented more."""
    leaf, is_first, depth, margin = parso.parse("\n".join(lines[top:])).get_first_leaf(), True, 0, 0
    while leaf is not None:
        opens_line = not lines[top + leaf.line - 1][: leaf.column].strip() if leaf.value else False
        if leaf.value.strip() and is_first:
            depth, margin = 0, leaf.column
            yield top + leaf.line
        elif opens_line and depth > 0 and leaf.column <= margin and leaf.value not in ")]}":
            yield from _starts(lines, top + leaf.line - 1)
            return
        depth += (leaf.value in ("(", "[", "{")) - (leaf.value in (")", "]", "}"))
        is_first = leaf.value.isspace() or (is_first and not leaf.value)
        leaf = leaf.get_next_leaf()


def _unreadable(block: _Lines, indent: int, around: tuple[_Line, ...]) -> Iterator[Edit]:
    """`around` has the lines that open the enclosing blocks."""
    for statement in _statements(block, indent, around):
        if statement[0].indent == indent and _reads([line.text for line in statement], around):
            continue
        heads = [n for n, line in enumerate(statement) if line.indent <= statement[0].indent]
        heads = [n for n in heads if _is_head(statement[: n + 1])]
        ends = [*heads[1:], len(statement)]
        clauses = [(statement[n], statement[n + 1 : e]) for n, e in zip(heads, ends, strict=True)]
        outline = [head.text + (f"\n{' ' * indent} pass" if body else "") for head, body in clauses]
        if statement[0].indent == indent and _reads(outline, around):
            for head, body in clauses:
                yield from _unreadable(body, _indent(head, body), (*around, head)) if body else ()
        yield _left_out(statement, indent, around)


def _statements(block: _Lines, indent: int, around: tuple[_Line, ...]) -> list[list[_Line]]:
    in_class = bool(around) and around[-1].word == "class"
    found: list[list[_Line]] = []
    for number, line in enumerate(block):
        is_member = in_class and line.starts(_DEFINITION) and line.indent < indent + 4
        is_inside = line.indent > indent and not is_member
        last = found[-1] if found else []
        if last and (is_inside or _is_head([*last, line]) or _is_in_class(last, block[number:])):
            last.append(line)
        else:
            found.append([line])
    return found


def _is_head(statement: _Lines) -> bool:
    """Whether the last line heads a statement that these lines begin, or a clause of it."""
    *above, line = statement
    if above and line.starts(_CLAUSE):
        return not any(other.starts(_DEFINITION) for other in above[:1])
    return all(other.text.lstrip().startswith("@") for other in above)


def _is_in_class(statement: _Lines, rest: _Lines) -> bool:
    """Whether a line at the margin has more methods of the class above it to follow."""
    if not any(line.word == "class" and line.indent == rest[0].indent for line in statement):
        return False
    following = next((line for line in rest if line.starts(_DEFINITION)), rest[0])
    return following.indent > rest[0].indent and bool(following.starts(_METHOD))


def _indent(head: _Line, body: _Lines) -> int:
    """The indentation that a block was meant to have. In a class, the methods decide."""
    inside = [line for line in body if line.indent > head.indent]
    methods = Counter(line.indent for line in inside if line.word == "def" and head.word == "class")
    return methods.most_common(1)[0][0] if methods else inside[0].indent


def _reads(texts: Sequence[str], around: _Lines) -> bool:
    frames = [" " * head.indent + _FRAMES.get(head.word, "if 1:") for head in around]
    return is_readable("\n".join([*frames, *texts]))


def _left_out(statement: _Lines, indent: int, around: _Lines) -> Edit:
    first, last = statement[0].first, statement[-1].last
    head = next(
        (line for line in statement if not line.text.lstrip().startswith("@")), statement[0]
    )
    stop = f'raise SyntaxError("Python cannot read line {first}")'
    kind, name = found.groups() if (found := head.starts(_DEFINITION)) else ("", "")
    if any(line.word == "def" for line in around):
        return _replaced(first, last, indent, stop)
    if kind == "class" and head is not statement[-1] and head.text != f"class {name}:":
        return _replaced(first, head.first, indent, f"class {name}:")
    if kind == "def":
        has_docstring = any(line.text.lstrip()[0] in "\"'" for line in statement[1:3])
        docstring = '"Left out."; ' * has_docstring
        return _replaced(first, last, indent, f"def {name}(*_, **__): {docstring}{stop}")
    return _replaced(first, last, indent, "pass")


def _replaced(first: int, last: int, indent: int, text: str) -> Edit:
    return Edit(first, last, " " * indent + text + "\n" * (last - first))
