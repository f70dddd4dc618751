"""Fills in the HTML templates. Every value is escaped unless it is marked safe."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from cardlab.model import MovedTest
from cardlab.text import count, points


def sentence(text: str) -> Markup:
    """Text with its code in backticks."""
    return Markup(re.sub(r"(?<!`)`([^`]+)`(?!`)", r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=256)
def markdown(text: str, html: bool = False) -> Markup:
    """Markdown without images. Its HTML stays text, but for the course's own."""
    return Markup(_parser(html).render(text))


@cache
def _parser(html: bool) -> MarkdownIt:
    return MarkdownIt("js-default", {"html": html, "breaks": not html}).disable("image")


def lesson_link(lesson: str, lessons_url: str) -> Markup:
    """The lesson's name, as a link if the course is online."""
    address = lessons_url.replace("{lesson}", quote(lesson))
    return Markup('<a href="{}">{}</a>').format(address, lesson) if address else escape(lesson)


def change(test: MovedTest) -> str:
    """How a test's score moved."""
    before, after = (s if isinstance(s, str) else points(s) for s in (test.before, test.after))
    if test.before == "no such test":
        return f"new test, earns {after}"
    if test.after == "no such test":
        return f"removed test, had earned {before}"
    return f"from {before} to {after}"


def templates(package: str, **filters: Callable[..., object]) -> Environment:
    """Those in the package's templates/ folder and the shared ones here, with these filters."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("cardlab.views")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(filters)
    return environment


_TEMPLATES = templates(
    "cardlab.views",
    points=points,
    counted=count,
    change=change,
    sentence=sentence,
    markdown=markdown,
    lesson_link=lesson_link,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def macros(template: str) -> Any:
    """A template's macros, as functions that give HTML."""
    return _TEMPLATES.get_template(template).module
