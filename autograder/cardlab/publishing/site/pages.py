"""The pages that need no Python: the front page, and each lesson to read."""

import re
from itertools import zip_longest

from markdown_it import MarkdownIt
from markupsafe import Markup
from nbconvert.filters import strip_ansi

from cardkit.code.colours import coloured
from cardlab.publishing.handout import Files
from cardlab.publishing.site.outline import duration, outline, picture
from cardlab.text import decode, titled
from cardlab.views.pages import templates


def _coloured(code: str, language: str = "python", _options: str = "") -> str:
    if language != "python":
        return ""  # MarkdownIt then shows it plain
    return Markup(coloured(code))


# The notebooks are the instructor's own, and their hints are HTML, so HTML passes through.
_MARKDOWN = MarkdownIt("commonmark", {"highlight": _coloured}).enable(["table", "strikethrough"])
_TEMPLATES = templates(
    "cardlab.publishing.site",
    markdown=lambda text: Markup(_MARKDOWN.render(text)),
    inline=lambda text: Markup(_MARKDOWN.renderInline(text)),
    coloured=_coloured,
    duration=duration,
    picture=picture,
    plain=strip_ansi,
)


def plain_pages(welcome: str, contents: Files, name: str = "") -> tuple[bytes, Files]:
    """The front page, and the folder of lesson pages with the files that those may refer to."""
    units = outline(contents)
    heading = re.search(r"^# +(.+)", welcome, re.MULTILINE)
    course = name.strip() or (heading[1].strip() if heading else "The course")
    welcome = titled(welcome, name)
    others = {
        name.removeprefix("lessons/"): data
        for name, data in contents.items()
        if name.startswith("lessons/") and not name.endswith(".ipynb")
    }
    texts = [name.removesuffix(".md") for name in others if re.fullmatch(r"[^/]+\.md", name)]

    def render(template: str, **values: object) -> bytes:
        page = _TEMPLATES.get_template(template).render(values, course=course)
        return page.encode(errors="replace")

    pages = {
        f"{name}.html": render("text.html", title=name, text=decode(others[f"{name}.md"]))
        for name in texts
    }
    lessons = []
    for unit, following in zip_longest(units, units[1:]):
        if not unit.lab:
            lessons.append(lesson := unit.notebooks[0])
            page = render("lesson.html", lesson=lesson, following=following)
            pages[f"{lesson.path.stem}.html"] = page
    front = render("front.html", welcome=welcome, units=units, lessons=lessons, texts=texts)
    return front, others | pages
