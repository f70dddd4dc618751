"""A written answer is formatted, but loses no character that matters, and nothing in it acts."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from cardlab.grading.read import from_files
from cardlab.views.written import as_seen

DOT = "data:image/png;base64,AAAA"


def page(text, pictures=()):
    return BeautifulSoup(as_seen(text, pictures), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "__init__ calls __len__, self.__x and self._y or self._z",
        "7*8 = 56 and 7*7, 2**3 or 2**4, (a)*(b)*(c)",
        "I bet $5 and won $10",
        "<Card object at 0x7f> and <script>x</script>",
        "[a](javascript:x) <https://example.invalid>",
        "[1]: my_source",
        "$52 % 7 = 3$",
        r"$\frac{$",
        r"$\text{a <b> c}$",
        "*a " * 20_000 + "*",
    ],
    ids=lambda text: text[:20],
)
def test_what_formatting_would_swallow_stays(text):
    assert page(text).text.strip() == text


def test_pictures_are_shown_however_they_are_named():
    own = [("attachment:a b.png", DOT)]
    for text in ("![](attachment:a%20b.png)", "<img width=9 src='attachment:a b.png'>", "broken"):
        assert [image["src"] for image in page(text, own).find_all("img")] == [DOT]
    assert page(f"![from Colab]({DOT})").img["src"] == DOT
    assert "b.png is not in the hand-in" in page("![](attachment:b.png)").text


@pytest.mark.parametrize("attachments", ["7", "[]", '{"a": 7}', '{"a": {"image/png": {"\\"": 1}}}'])
def test_odd_attachments_do_not_spoil_a_notebook(attachments):
    cell = (
        f'{{"cell_type": "markdown", "source": "![](attachment:a)", "attachments": {attachments}}}'
    )
    hand_in = from_files({"a.ipynb": f'{{"cells": [{cell}]}}'.encode()})
    assert len(hand_in.notebooks) == 1 and not any('"' in p for p in hand_in.pictures.values())


PIECES = [*"$`*_|\n\"'<>{}()[]\\ x", "$$", "![", "](", "<img src=", " onerror=", "//x.invalid", DOT]
PIECES += [
    r"\href{",
    r"\style{",
    r"\text{",
    r"\mbox{",
    r"\color{",
    "<script>",
    "```",
    "<br>",
    "|-|",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_nothing_runs_or_fetches(text):
    for tag in page(text).find_all():
        assert tag.name not in ("script", "style", "a", "iframe", "svg")
        assert not any(name.startswith(("on", "href", "style")) for name in tag.attrs)
        assert tag.get("src", "data:image/").startswith("data:image/")
