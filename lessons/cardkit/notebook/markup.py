"""Small pieces of HTML for outputs. They work inside Markdown, and in light and dark themes."""

import re
from html import escape

from cardkit.diagnosis import Diagnosis

GOOD, BAD, QUIET = "#2e9e5b", "#e0493c", "#888"
_MARKDOWN = str.maketrans({sign: f"&#{ord(sign)};" for sign in "\n$`\\*_["})


def text(value: str) -> str:
    """Escape the text, so that it is not read as HTML, Markdown or mathematics."""
    return escape(value).translate(_MARKDOWN)


def sentence(value: str) -> str:
    """Escape the text, and show the parts between backticks as code."""
    parts = re.split(r"`([^`]+)`", value)
    return "".join(f"<code>{text(p)}</code>" if n % 2 else text(p) for n, p in enumerate(parts))


def code(value: str) -> str:
    style = "margin:0;padding:0;background:none;white-space:pre-wrap;word-break:normal"
    return f'<pre style="{style};overflow-wrap:anywhere">{text(value)}</pre>'


def cause(diagnosis: Diagnosis, where: str = "") -> str:
    """The line that is wrong, and why. `where` names its cell, if that is another."""
    line = f"<b>Line {diagnosis.line}{text(where)}:</b> {sentence(diagnosis.why)}"
    style = f"margin:4px 0;padding:6px 10px;border-left:4px solid {BAD};background:{BAD}1a"
    return f'<div class="cardkit-cause" style="{style}">{line}{code(diagnosis.quoted)}</div>'
