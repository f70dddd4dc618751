"""Guesses at lines that start too far to the left or to the right."""

import re

from cardkit.diagnosis.unreadable import HEADER, Guess, Guesses, Unreadable

KIND = "A line is wrongly indented"
STEP = 4
METHOD = re.compile(r"\s*(@|def \w+\(\s*(self|cls)\b)")


def tabs(cell: Unreadable) -> Guesses:
    tabbed = [n for n, line in enumerate(cell.lines) if "\t" in line[: cell.depth(n)]]
    if tabbed and re.search("indent|tab", cell.message):
        why = "this line is indented with a tab, and others with spaces. Use spaces everywhere."
        for width in (STEP, 2 * STEP):
            lines = {
                n: cell.lines[n][: cell.depth(n)].expandtabs(width) + cell.lines[n].lstrip()
                for n in tabbed
            }
            nearest = min(tabbed, key=lambda n: abs(n - cell.at))
            yield Guess("Tabs and spaces are mixed", nearest, why, cell.changed(lines))


def block(cell: Unreadable) -> Guesses:
    """A class or function with nothing indented under it."""
    head = cell.begins(cell.above(cell.at))
    if not cell.code[cell.at] or cell.code[cell.at].endswith(":") and cell.at == _last(cell):
        head = cell.begins(_last(cell))
    header = HEADER.match(cell.code[head])
    if "expected an indented block" not in cell.message or not header:
        return
    word, depth = header[1], cell.depth(head)
    body = []
    for n in range(max(cell.at, head + 1), len(cell.lines)):
        if cell.code[n] and (cell.depth(n) < depth or _ends(cell, n, word, depth)):
            break
        body += [n] if cell.lines[n].strip() else []
    if not any(cell.code[n] for n in body):
        why = f"nothing is indented under this `{word}`. Write its code, or `pass` for now."
        last = cell.above(cell.at) if cell.at > head and cell.code[cell.at] else _last(cell)
        filled = f"{cell.lines[last]}\n{' ' * (depth + STEP)}pass"
        if depth % STEP == 0 and cell.depth(cell.at) % STEP == 0:
            yield Guess("A block is empty", head, why, cell.changed({last: filled}))
    elif word in ("class", "def") and all(cell.depth(n) == depth for n in body[:1]):
        why = f"this belongs to the `{word}` on line {head}, so it must be indented under it."
        # Only the first line has slipped, if the next one is where it belongs.
        alone = body[1:] and cell.depth(body[1]) > depth and not HEADER.match(cell.code[body[0]])
        if not alone or cell.code[body[0]].endswith(tuple("([{,")):
            yield Guess(
                KIND, cell.at, why, cell.changed({n: " " * STEP + cell.lines[n] for n in body})
            )


def _last(cell: Unreadable) -> int:
    return cell.above(len(cell.code))


def _ends(cell: Unreadable, n: int, word: str, depth: int) -> bool:
    """Whether this line, which is not indented under the block, is not meant to be."""
    code = cell.code[n].strip()
    if cell.depth(n) > depth:
        return False
    if word == "class":
        member = METHOD.match(code) or re.match(r'"|def |[_A-Z]+ *=|[])}]', code)
        return not member
    return bool(re.match(r"@|(def|class|else|elif|except|finally)\b", code)) and (
        word != "def" or not re.match("el|ex|fi", code)
    )


def line(cell: Unreadable) -> Guesses:
    """One line out of step. If it opens a block, Python only notices at a line below it."""
    heads = [n for n in range(cell.at, 0, -1) if cell.code[n] and cell.begins(n) == n]
    suspects = heads[:2] + [n for n in heads[2:] if cell.depth(n) % STEP][:2]
    depths = {cell.depth(n) + step for n in heads for step in (0, STEP)} | {0}
    moves = [(n, depth) for n in suspects for depth in depths if depth != cell.depth(n)]
    if not re.search("indent|outside|not properly", cell.message):
        # An `else` or an `except` that does not line up is only "invalid syntax" to Python.
        moves = moves if re.match(r"\s*(el|except|finally)", cell.code[cell.at]) else []

    def unlikely(move: tuple[int, int]) -> tuple[bool, bool, bool, int, int]:
        n, depth = move
        was = cell.depth(n)
        return depth % STEP > 0, was % STEP == 0, n != cell.at, abs(depth - was), depth

    for n, depth in sorted(moves, key=unlikely):
        extra = cell.depth(n) - depth
        spaces = "one space" if abs(extra) == 1 else f"{abs(extra)} spaces"
        why = f"this line starts with {spaces} too {'many' if extra > 0 else 'few'}."
        yield Guess(KIND, n, why, cell.changed({n: " " * depth + cell.lines[n].lstrip()}))
