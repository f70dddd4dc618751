"""Guesses at a missing or wrong quote, bracket, colon or comma."""

import builtins
import keyword
import re
import unicodedata
from collections import Counter

from cardkit.diagnosis.unreadable import HEADER, Guess, Guesses, Unreadable, balance, masked

CLOSERS = {"(": ")", "[": "]", "{": "}"}
LOOK_ALIKES = {
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‘’´`", "'"),
    **dict.fromkeys("–—−", "-"),
    **dict.fromkeys("\u200b\ufeff", ""),
    **{"×": "*", "≤": "<=", "≥": ">=", "≠": "!=", "。": "."},
}
LONGEST_STATEMENT = 20  # lines


def odd_characters(cell: Unreadable) -> Guesses:
    """Characters from a word processor or another keyboard. One guess replaces them all."""

    def plain(character: str) -> str:
        return LOOK_ALIKES.get(character, unicodedata.normalize("NFKC", character))

    odd = next((c for c in cell.code[cell.at] if plain(c) != c), None)
    if odd is None:
        return
    why = f"`{odd}` only looks like `{plain(odd)}`. Delete it, and type `{plain(odd)}` yourself."
    if not plain(odd).strip():
        why = "this line has a character that cannot be seen. Type its spaces again."
    lines = {
        n: "".join(plain(c) if c == seen else c for c, seen in zip(line, code, strict=False))
        + line[len(code) :]
        for n, (line, code) in enumerate(zip(cell.lines, cell.code, strict=True))
    }
    yield Guess("A character only looks right", cell.at, why, cell.changed(lines))


def docstring_quotes(cell: Unreadable) -> Guesses:
    """An open docstring ends at the next one, so Python may notice it far below."""
    for n, line in enumerate(cell.lines[: cell.at + 1]):
        found = re.fullmatch(r"""(\s*)(["'])(\2*)(.*?)["']*\s*""", line)
        if not found or not cell.code[cell.above(n)].endswith(":"):
            continue
        three = found[2] * 3
        why = f"a docstring must begin and end with three quotes, `{three}`."
        if line.count(three) == 1 and found[4]:
            whole = found[1] + three + found[4] + three
            yield Guess("A quote is missing", n, why, cell.changed({n: whole}))


def quotes(cell: Unreadable) -> Guesses:
    n, line = cell.at, cell.lines[cell.at]
    if "unterminated" not in cell.message and masked(line).count("'") == 0:
        return
    kind = "A quote is missing"
    if inner := re.search(r"'([^'\"]*\w'\w[^'\"]*)'", line):
        why = 'the `\'` inside this text ends it early. Put the text between `"` and `"`.'
        yield Guess(kind, n, why, cell.spliced(n, *inner.span(), f'"{inner[1]}"'))
    for mark in (mark for mark in "\"'" if line.count(mark) % 2):
        other = "'" if mark == '"' else '"'
        if line.count(other) % 2:
            why = "a text must end with the same kind of quote that it begins with."
            for found in re.finditer(other, line):
                yield Guess(kind, n, why, cell.spliced(n, *found.span(), mark))
        why = f"a text here has no closing quote, `{mark}`."
        for found in re.finditer(r"(?=[,:)\[\]}]|\.\w+\(| [+%*] | (?:if|else|in|or|and) |$)", line):
            if line.count(mark, 0, found.start()) % 2:
                yield Guess(kind, n, why, cell.spliced(n, *found.span(), mark))
        why = f"a text here has no opening quote, `{mark}`."
        for found in re.finditer(r"[(\[{][fr]?|[,=+:] |(return|yield|in|else) ", line):
            if line.count(mark, 0, found.end()) % 2 == 0 and mark in line[found.end() :]:
                yield Guess(kind, n, why, cell.spliced(n, found.end(), found.end(), mark))


def brackets(cell: Unreadable) -> Guesses:
    opened: list[tuple[int, int, str]] = []
    for n, code in enumerate(cell.code):
        if opened and re.match(r"\s*(def|class|return|while|elif|try|raise)\b", code):
            break
        for found in re.finditer(r"[][(){}]", code):
            if found[0] in CLOSERS:
                opened.append((n, found.start(), found[0]))
            elif opened and CLOSERS[opened[-1][2]] == found[0]:
                opened.pop()
            else:
                if opened:
                    yield from _unclosed(cell, *opened[-1])
                yield from _unopened(cell, n, found, opened[-1][2] if opened else "")
                return
    if opened:
        yield from _unclosed(cell, *opened[-1])


def _unclosed(cell: Unreadable, first: int, column: int, bracket: str) -> Guesses:
    kind, closer = "A bracket is not closed", CLOSERS[bracket]
    why = f"a `{bracket}` is opened here and never closed. A `{closer}` is missing."
    last = first
    for n in range(first + 1, len(cell.code)):
        if (
            cell.code[n]
            and cell.depth(n) <= cell.depth(first)
            and cell.code[n].strip()[0] != closer
        ):
            break
        last = n if cell.code[n] else last
    if cell.code[first].endswith(":"):
        last = first
    # The bracket that lacks its partner may be one within this one, on a later line.
    inner = [n for n in range(first + 1, last + 1) if balance(cell.code[n]) > 0]
    for n in dict.fromkeys([*inner[:1], last, first, *range(first, last)[:LONGEST_STATEMENT]]):
        ends = [m.end() for m in re.finditer(r'\w+"*|"+|[])}(\[{]|,$', cell.code[n])]
        for place in reversed([place for place in ends if n > first or place > column]):
            line = n if n in inner else first
            yield Guess(kind, line, why, cell.spliced(n, place, place, closer))


def _unopened(cell: Unreadable, n: int, found: re.Match[str], opener: str) -> Guesses:
    if opener:
        why = f"`{opener}` must be closed with `{CLOSERS[opener]}`, not with `{found[0]}`."
        yield Guess("A bracket is wrong", n, why, cell.spliced(n, *found.span(), CLOSERS[opener]))
    code = cell.code[n][: found.end()]
    closers = [m.span() for m in re.finditer(re.escape(found[0]), code)][::-1]
    why = f"this line closes a bracket that was never opened. There is one `{found[0]}` too many."
    extra = {s: Guess("A bracket too many", n, why, cell.spliced(n, *s, "")) for s in closers}
    yield from (guess for (left, _), guess in extra.items() if code[left - 1] == found[0])
    opener = next(left for left, right in CLOSERS.items() if right == found[0])
    why = f"this line closes a bracket that was never opened. A `{opener}` is missing."
    for place in _openings(cell, code):
        yield Guess("A bracket is missing", n, why, cell.spliced(n, place, place, opener))
    yield from (guess for (left, _), guess in extra.items() if code[left - 1] != found[0])


def _openings(cell: Unreadable, code: str) -> list[int]:
    """Where an opening bracket may be missing, even between two words that ran together."""
    counts = Counter(re.findall(r"\w+", "\n".join(cell.code)))
    known = {*counts, *dir(builtins), *dir(list), *dir(str), *keyword.kwlist}
    joints = [
        (-(word[0][:cut] in known) - (word[0][cut:] in known | {"f", "r"}), word.start() + cut)
        for word in re.finditer(r"\w+", code)
        for cut in range(1, len(word[0]))
        if counts[word[0]] == 1 and {word[0][:cut], word[0][cut:]} & known
    ]
    edges = [
        m.end()
        for m in re.finditer(r'\w(?=[-")\]*:])|["\])](?=\w)|(=|\bin|\bif|while|not|return) ', code)
    ]
    both = [place for score, place in joints if score == -2]
    return both + edges + [place for score, place in joints if score != -2]


def colon(cell: Unreadable) -> Guesses:
    first = cell.begins(cell.at)
    header = HEADER.match(cell.code[first])
    ends = (
        n for n in range(first, len(cell.code)) if balance("".join(cell.code[first : n + 1])) < 1
    )
    n = next(ends, first)
    code = cell.code[n]
    if header and not code.endswith(":"):
        why = f"a line that starts with `{header[1]}` must end with a colon, `:`."
        fixed = cell.spliced(n, len(code.rstrip("; ")), len(code), ":")
        yield Guess("A colon is missing", n, why, fixed)
    elif not header and re.match(r"\s*(?!def_)\w+\((self|cls)\b.*:$", code):
        fixed = cell.spliced(n, cell.depth(n), cell.depth(n), "def ")
        yield Guess("`def` is missing", n, "a method must start with the word `def`.", fixed)
    elif not header and code.endswith(":"):
        why = "this line starts no block, so it must not end with a colon."
        yield Guess("A colon too many", n, why, cell.spliced(n, len(code) - 1, len(code), ""))


def braces_in_text(cell: Unreadable) -> Guesses:
    n = cell.at
    for found in re.finditer(r"""\{[^{}"']*?(?=["']|\s*\{| \w)""", cell.lines[n]):
        if re.search(r"""\bf["']""", cell.lines[n][: found.start()]):
            why = "a `{` in this f-string is never closed. A `}` is missing."
            fixed = cell.spliced(n, found.end(), found.end(), "}")
            yield Guess("A bracket is not closed", n, why, fixed)


def gaps(cell: Unreadable) -> Guesses:
    """Two values that stand side by side, with nothing between them."""
    first = cell.begins(cell.at)
    for n in sorted(range(first, cell.last + 1), key=lambda n: abs(n - cell.at)):
        below = next((code.strip() for code in cell.code[n + 1 :] if code), "")
        pair = r'(\w+|[")\]}]) +(?=(\w+|[-"(\[{]))'
        for found in re.finditer(pair, f"{cell.code[n]} {below[:1]}"):
            if any(
                map(keyword.iskeyword, {found[1], found[2]} - {"True", "False", "None", "lambda"})
            ):
                continue
            left, right = found.end(1), min(found.end(), len(cell.code[n]))
            if found[1] in ("self", "cls") and not cell.code[n].lstrip().startswith("def "):
                why = f"a dot is missing after `{found[1]}`."
                yield Guess("A dot is missing", n, why, cell.spliced(n, left, right, "."))
            elif balance("".join(cell.code[first:n]) + cell.code[n][:left]) > 0:
                before = re.split(r"[,(\[{]\s*(?=.)", cell.lines[n][:left])[-1].strip()
                why = f"a comma is missing after `{before}`."
                yield Guess("A comma is missing", n, why, cell.spliced(n, left, left, ","))
            elif re.fullmatch(r"\s*(def|class) \w+", cell.code[n][:left]):
                why = "a name cannot have a space in it."
                joint = "_" if "def " in cell.code[n] else ""
                yield Guess("A space in a name", n, why, cell.spliced(n, left, right, joint))
            elif re.fullmatch(r"\s*(for )?\w+( ?, \w+)*", cell.code[n][:left]) and right > left:
                why = f"a comma is missing after `{found[1]}`, or else a name has a space in it."
                yield Guess("A comma is missing", n, why, cell.spliced(n, left, left, ","))
            elif '"' in (found[1], found[2]) and right > left:
                why = "a `+` is missing between two parts of this text."
                yield Guess("A `+` is missing", n, why, cell.spliced(n, left, left, " +"))
            elif re.match(r"[^=]*,[^=]*=", cell.code[n][:left]):
                why = "a comma is missing between two values."
                yield Guess("A comma is missing", n, why, cell.spliced(n, left, left, ","))
