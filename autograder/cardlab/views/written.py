"""A written answer as its student saw it in Jupyter, with nothing in it that runs or fetches."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

from cardkit.code.colours import coloured
from cardlab.model import NotebookResult

Pictures = Sequence[tuple[str, str]]  # the address in the text, and the picture or ""

EMBEDDED = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")  # as Colab pastes
_LONGEST_FORMATTED = 50_000  # characters, without pictures
_LONGEST_FORMULA = 2000
# Markdown would make "init" of __init__, and "78" of 7*8.
_CODE_LIKE = re.compile(r"__[^\W_]\w{0,60}?__|(?<=[\w)\]])\*\*?(?=[\w(])", re.ASCII)
_TAG = re.compile(r"""(?i)<br ?/?>|<img\s[^<>]*?\bsrc=(?:"([^"<>]*)"|'([^'<>]*)')[^<>]*>""")
# A macro could grow without end. What follows a %, or a < among words, would be lost.
_UNSAFE_LATEX = re.compile(r"\\(def|let|(re)?new)|(?<!\\)%|\\(text\w*|\wbox){[^}]*<")
_MATH_TAGS = {
    *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"),
    *("mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext"),
    *("mtr", "munder", "munderover"),
}
_MATH_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("mathvariant", "notation", "stretchy"),
}


def pictures_of(result: NotebookResult, answer: str, data: Mapping[str, str]) -> Pictures:
    """`data` holds the hand-in's pictures by their digests."""
    return [(name, data.get(key, "")) for name, key in result.pictures.get(answer, ())]


def names_a_picture(text: str) -> bool:
    return bool(re.search(r"(?i)!\[[^][]*\]\((?!data:)|<img ", text))


def as_typed(text: str) -> str:
    """The text without the bytes of any picture that is embedded in it."""
    return EMBEDDED.sub("data:…", text)


def as_seen(text: str, pictures: Pictures = ()) -> Markup:
    """Markdown with tables, formulas, code and pictures. Other HTML and links stay text."""
    unshown = list(pictures)
    if len(as_typed(text)) > _LONGEST_FORMATTED:
        html = f"<pre>{escape(as_typed(text))}</pre>"
        unshown += [("picture", data) for data in EMBEDDED.findall(text)]
    else:
        html = _parser().render(text, {"pictures": pictures, "unshown": unshown})
    return Markup(html + "".join(f"<p>{_picture(name, data)}</p>" for name, data in unshown))


def _picture(name: str, data: str) -> str:
    name = name.removeprefix("attachment:")[:200]
    if data:
        return f'<img src="{escape(data)}" alt="{escape(name)}">'
    return f'<span class="absent">[The picture {escape(name)} is not in the hand-in.]</span>'


@cache
def _parser() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default", {"breaks": True, "highlight": _code})
    parser.disable(["link", "autolink", "reference"])
    # Without digits beside the signs, "$5 or $10" is no formula.
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    parser.inline.ruler.before("emphasis", "code_like", _code_like)
    parser.inline.ruler.before("html_inline", "tag", _tag)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _math)
    parser.add_render_rule("image", _image)
    # The marking page allows no inline style.
    for rule in ("th_open", "td_open"):
        parser.add_render_rule(rule, lambda _, tokens, at, *__: f"<{tokens[at].tag}>")
    return parser


def _code(source: str, language: str, _: str) -> str:
    is_python = language.lower() in ("python", "python3", "py", "ipython")
    return coloured(source) if is_python else ""


def _code_like(state: StateInline, silent: bool) -> bool:
    found = _CODE_LIKE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """A line break, or one of the answer's pictures: students write these as HTML to size them."""
    found = _TAG.match(state.src, state.pos, state.posMax)
    source = (found[1] or found[2] or "") if found else ""
    if not found or not (found[0][1] in "bB" or _find(source, state.env["pictures"])):
        return False
    if not silent:
        state.push("image" if source else "hardbreak", "", 0).attrs = {"src": source}
    state.pos = found.end()
    return True


def _find(source: str, pictures: Pictures) -> tuple[str, str] | None:
    if EMBEDDED.fullmatch(source):
        return "picture", source
    names = (source.removeprefix("./"), unquote(source).removeprefix("./"))
    return next((found for found in pictures if found[0] in names), None)


def _image(_: Any, tokens: Any, at: int, __: Any, env: dict[str, Any]) -> str:
    """Cells of one answer may each have their own image.png, so those are taken in turn."""
    source, unshown = tokens[at].attrs["src"], env["unshown"]
    found = _find(source, unshown) or _find(source, env["pictures"]) or (unquote(source), "")
    if found in unshown:
        unshown.remove(found)
    return _picture(*found)


def _math(_: Any, tokens: Any, at: int, *__: Any) -> str:
    return _formula(tokens[at].content, "inline" if tokens[at].type == "math_inline" else "block")


@lru_cache(maxsize=256)
def _formula(latex: str, display: str) -> str:
    """MathML, which browsers draw with no script. What cannot be converted is shown as typed."""
    import nh3
    from latex2mathml.converter import convert

    typed = f"<code>${escape(latex)}$</code>"
    if len(latex) > _LONGEST_FORMULA or _UNSAFE_LATEX.search(latex):
        return typed
    try:
        mathml = convert(latex, display=display)
    except Exception:  # its errors have no base class of their own
        return typed
    return nh3.clean(mathml, tags=_MATH_TAGS, attributes={"*": _MATH_ATTRIBUTES})
