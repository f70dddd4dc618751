"""The site's pages, what it refuses, its runtime's cache, and the zip of a student's work."""

import hashlib
import io
import json
import os
import shutil
import tarfile
import zipfile
from base64 import b64decode, b64encode

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cardkit.notebook.versions import VERSIONS
from cardkit.study import store
from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.publishing.site import lite, runtime
from cardlab.publishing.site.browser import work_zip
from cardlab.publishing.site.outline import outline
from cardlab.publishing.site.pages import plain_pages
from courses import ROOT
from published import plain_server


def notebook(opening, *cells, **settings):
    made = new_notebook(cells=[new_markdown_cell(opening), *cells], metadata={"cardlab": settings})
    return nbformat.writes(made).encode()


def showing(html, *tags):
    output = new_output("display_data", {"text/html": html})
    return new_code_cell("show()", outputs=[output], metadata={"tags": list(tags)})


def test_the_real_course_has_a_time_a_blurb_and_a_picture_for_everything():
    paths = [*ROOT.glob("lessons/*.ipynb"), *ROOT.glob("release/*/*.*")]
    units = outline({f"{path.parent.name}/{path.name}": path.read_bytes() for path in paths})
    assert [unit.lab for unit in units if unit.lab] == Course.find(ROOT).labs
    assert [u.title for u in units if not (u.minutes and u.picture and u.notebooks[0].blurb)] == []


def test_an_instructors_own_course_is_listed_in_its_order():
    contents = {
        "lessons/10 wind & #rain.ipynb": notebook("No heading, and no time."),
        "lessons/2_sun.ipynb": notebook(
            "# The sun\nIt is *hot*.\n\nAbout 40 minutes.",
            showing("<i>large but dull</i>"),
            showing("<i>sun</i>", "cover"),
        ),
        "lessons/glossary.md": b"# Words",
        "lab1_heat/1_a.ipynb": notebook("# Part 1: warm\n\nabout an hour", lesson="2_sun"),
        "lab1_heat/2_b.ipynb": notebook("# Hot\n\n**Time:** about 1 to 3 hours"),
        "storms/only.ipynb": notebook("# Storms", cover="A♠"),
    }
    front, pages = plain_pages("# Weather <3\nWelcome.", contents)

    page = BeautifulSoup(front, "html.parser")
    assert page.title.text == "Weather <3"
    assert [" ".join(heading.text.split()) for heading in page.select("h3")] == [
        "The sun about 40 minutes",
        "Lab 1: Heat about 3 hours",
        "10 wind & #rain",
        "Storms",
    ]
    assert page.select_one(".lesson .picture").text == "sun"
    assert page.select_one(".lab img")["alt"] == "ace of spades"
    links = {link["href"] for link in page.select("a")}
    assert "jupyter/lab/index.html?path=lessons/10%20wind%20%26%20%23rain.ipynb" in links
    assert {"read/10%20wind%20%26%20%23rain.html", "read/glossary.html"} <= links
    assert {"10 wind & #rain.html", "2_sun.html", "glossary.html"} <= set(pages)


def test_a_lessons_page_shows_code_and_what_it_printed_as_text():
    printed = new_output("stream", name="stdout", text="<Card object>")
    lesson = notebook(
        "# Cards\n\n<details><summary>Hint</summary>\n\nUse `<`.\n\n</details>",
        new_code_cell("print('<b>')", outputs=[printed]),
        new_code_cell("the_check()", metadata={"tags": ["check"]}),
    )
    _, pages = plain_pages("", {"lessons/cards.ipynb": lesson})
    page = BeautifulSoup(pages["cards.html"], "html.parser")
    assert [block.text.strip() for block in page.select("pre")] == ["print('<b>')", "<Card object>"]
    assert page.select_one("details code").text == "<"


def test_stored_outputs_reach_jupyterlite_as_whole_texts():
    lesson = (ROOT / "lessons/02_lists_in_objects.ipynb").read_bytes()
    cells = json.loads(lite._with_whole_outputs("lesson.ipynb", lesson))["cells"]
    texts = [out["text"] for cell in cells for out in cell.get("outputs", []) if "text" in out]
    assert any(text.count("\n") > 1 for text in texts) and {type(text) for text in texts} == {str}
    assert lite._with_whole_outputs("cut.ipynb", lesson[:-9]) == lesson[:-9]


def test_a_lessons_page_ends_with_the_way_on():
    lessons = {f"lessons/{name}.ipynb": notebook(f"# {name}") for name in ("first", "second")}
    _, pages = plain_pages("", lessons)
    ends = [BeautifulSoup(page, "html.parser").select("main a")[-1] for page in pages.values()]
    assert [link["href"] for link in ends] == ["../read/second.html", "../index.html"]


@pytest.fixture
def publish(tiny, cardlab, monkeypatch):
    """`cardlab site` on the tiny course, with its files alone in place of all JupyterLite."""
    monkeypatch.setattr(lite, "build", lambda contents, _wheel: contents)
    (tiny / "lessons").mkdir()
    return lambda target: cardlab("site", "-o", target)


def test_publishing_again_drops_old_files_and_keeps_the_hosts(publish, tiny, tmp_path):
    site, old = tmp_path / "site", tiny / "lessons" / "old.ipynb"
    old.write_bytes(notebook("# Old"))
    files.write_folder(site, {".git/HEAD": b"main", "CNAME": b"course.example"})
    assert publish(site).exit_code == 0
    assert (site / "read" / "old.html").is_file()
    old.unlink()
    (tiny / "site.md").write_text("# Météo", encoding="utf-16")
    assert publish(site).exit_code == 0
    assert "<h1>Météo</h1>" in (site / "index.html").read_text("utf-8")
    assert set(files.contents(site)) == {
        *(".git/HEAD", "CNAME", ".nojekyll", "index.html"),
        *("jupyter/weather/1_convert.ipynb", "jupyter/weather/2_warmest.ipynb"),
        *("jupyter/practice.ipynb", "jupyter/course/versions.json"),
    }


@pytest.mark.parametrize("name", ["lessons/notes.ipynb", "site.md"])
def test_a_leak_writes_no_site(publish, tiny, name):
    shutil.copy(tiny / "source" / "weather" / "1_convert.ipynb", tiny / name)
    result = publish(tiny / "site")
    assert result.exit_code == 1
    assert f"No site was written, since {name}" in result.output
    assert not (tiny / "site").exists()


@pytest.mark.parametrize("target", [".", "..", "course.toml", "lessons/site", "solutions", "blog"])
def test_a_folder_with_other_files_is_refused(publish, tiny, target):
    files.write(tiny / "blog" / "index.html", "My blog")
    result = publish(target)
    assert result.exit_code == 1
    assert "new or empty folder" in result.output or "elsewhere" in result.output
    assert not list(tiny.parent.rglob(".nojekyll"))


def test_a_missing_builder_is_named(publish, monkeypatch):
    monkeypatch.setattr(lite, "find_spec", lambda name: None)
    said = publish("site").output
    assert "python3 run.py site" in said and "PATH[site]" in said


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A computer with no npm and an empty cache, and a stand-in for Pyodide's release."""
    packed = tmp_path / "server" / f"pyodide-core-{runtime.VERSION}.tar.bz2"
    files.write(tmp_path / "pyodide.mjs", b"right")
    packed.parent.mkdir()
    with tarfile.open(packed, "w:bz2") as archive:
        archive.add(tmp_path / "pyodide.mjs", "pyodide/pyodide.mjs")
    pins = {"pyodide.mjs": hashlib.sha256(b"right").hexdigest()}
    monkeypatch.setitem(runtime.PINS, "pyodide", pins)
    monkeypatch.setenv("CARDLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with plain_server(packed.parent) as address:
        monkeypatch.setattr(runtime, "RELEASE", address)
        yield packed


def test_the_runtime_is_fetched_once_and_again_if_damaged(release):
    assert runtime.pyodide() == {"pyodide.mjs": b"right"}
    (runtime.cache() / "pyodide.mjs").write_bytes(b"damaged")
    assert runtime.pyodide() == {"pyodide.mjs": b"right"}
    release.unlink()
    assert runtime.pyodide() == {"pyodide.mjs": b"right"}
    (runtime.cache() / "pyodide.mjs").unlink()
    with pytest.raises(CardlabError, match="Could not fetch Pyodide.* lacks pyodide.mjs"):
        runtime.pyodide()


def test_a_file_with_another_checksum_is_refused(release):
    runtime.PINS["pyodide"]["pyodide.mjs"] = "0" * 64
    with pytest.raises(CardlabError, match="pyodide.mjs does not have the pinned checksum"):
        runtime.pyodide()


def test_without_an_index_the_missing_wheels_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(CardlabError, match=r"lacks .*ipython-.*Check the network"):
        runtime.wheels()


WORK = [
    {"path": "lab 1/♠.ipynb", "format": "json", "content": {"cells": ["♠"]}},
    {"path": "lab 1/output.txt", "format": "text", "content": "10♢\r\n"},
    {"path": "old.zip", "format": "base64", "content": "//4A"},
]


def unpacked(data):
    return json.loads(work_zip.unpack(b64encode(data).decode()))


def test_work_comes_back_as_it_went_even_when_zipped_again():
    packed = b64decode(work_zip.pack(json.dumps(WORK)))
    assert unpacked(packed) == {"files": WORK}
    archive = zipfile.ZipFile(io.BytesIO(packed))
    again = {f"my-work 2/{name}": archive.read(name) for name in archive.namelist()}
    clutter = ["__MACOSX/my-work 2/._old.zip", "my-work 2/.DS_Store", "my-work 2/../out.txt"]
    assert unpacked(files.zipped(again | dict.fromkeys(clutter, b"x"))) == {"files": WORK}


def test_work_that_comes_back_joins_its_records_and_displaces_only_other_work():
    def text(path, content):
        return {"path": path, "format": "text", "content": content}

    versions, practice = "lab/.ipynb_checkpoints/cardkit-versions.jsonl", "my_practice.txt"
    assert (VERSIONS.name, store.NAME) == (versions.split("/")[-1], practice)
    here = [text(versions, "1\n2"), text(practice, "3\n"), text("new.py", "mine")]
    here.append({"path": "same.py", "format": "base64", "content": b64encode(b"same").decode()})
    zipped = [
        text(versions, "1\n4"),
        text(practice, "5"),
        text("new.py", "x"),
        text("same.py", "same"),
    ]
    incoming = unpacked(b64decode(work_zip.pack(json.dumps(zipped))))["files"]
    combined = json.loads(work_zip.combine(json.dumps(incoming), json.dumps(here)))
    assert [file["content"] for file in combined["files"]] == ["1\n2\n4\n", "3\n5\n", "x", "same"]
    assert combined["displaced"] == [text("new.py", "mine")]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"", "is no zip"),
        (files.zipped({"1_card.ipynb": b"{}"}), "some other zip"),
        (files.zipped({work_zip.NOTE: b"", "big": bytes(2**21)}), "over 1 MB"),
        (files.zipped({work_zip.NOTE: b"", "1_card.ipynb": b'{"cel'}), "1_card.ipynb in this"),
    ],
    ids=["empty", "other", "large", "half a notebook"],
)
def test_other_files_are_refused_with_the_reason(data, problem, monkeypatch):
    monkeypatch.setattr(work_zip, "MOST_MB", 1)
    assert problem in unpacked(data)["problem"]
