"""Code for a newer Python than the grader's, such as the one in a browser."""

import re
import sys

from cardkit.code.syntax import statements

_F_STRING = re.compile(
    r"""\b(r?f|fr)(["'])(?!\2)((?:\\.|\{\{|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}|(?!\2)[^\\{\n])*+)\2""",
    re.IGNORECASE,
)
_EXCEPT = re.compile(r"^([ \t]*except )([\w.]+(?:, *[\w.]+)+):", re.MULTILINE)
LONGEST = 50_000
# What each version added, as it looks on the line that an older Python stops at.
_ADDED = {
    (3, 12): r"""^type \w+|^(def|class) \w+\[|\bf["'][^{]*\{[^}]*(["'\\#]|$)""",
    (3, 14): r"""\bt["']|^except [\w.]+,""",
}


def translated(source: str) -> str:
    """The cell, with the commonest newer syntax rewritten if that makes it readable here."""
    if len(source) > LONGEST or statements(source):
        return source
    older = _EXCEPT.sub(r"\1(\2):", _F_STRING.sub(_in_triple_quotes, source))
    return older if older != source and statements(older) else source


def _in_triple_quotes(found: re.Match[str]) -> str:
    prefix, quote, text = found.groups()
    return f"{prefix}{quote * 3}{text}{quote * 3}" if quote in text else found[0]


def may_be_newer(line: str) -> bool:
    """Whether a later Python might read this line, which this one cannot."""
    later = (pattern for version, pattern in _ADDED.items() if sys.version_info < version)
    return any(re.search(pattern, line.strip()[:500]) for pattern in later)
