"""Python code as HTML, in Pygments' classes."""

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def coloured(source: str) -> str:
    """One line of HTML for each line of the source."""
    return highlight(source, _LEXER, _FORMATTER)
