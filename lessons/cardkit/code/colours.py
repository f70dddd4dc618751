"""Python code as HTML, in Pygments' classes."""

from functools import cache
from typing import Any

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer


def coloured(source: str) -> str:
    """One line of HTML for each line of the source."""
    return str(highlight(source, *_tools()))


@cache
def _tools() -> tuple[Any, Any]:
    return PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
