"""A small graded class with written answers, and ways to mark it."""

import asyncio
import base64
import json
import os
import secrets
import shutil
import struct
import subprocess
import sys
import zlib
from contextlib import contextmanager
from functools import cache

import pytest

from browser import _address
from cardlab.commands.grade import grade_lab
from cardlab.course import Course
from cardlab.marking.actions import Marking
from cardlab.marking.desk import Request
from courses import LAB, RIGHT, SOLVED, WRONG, cell, edit, hand_in, make_tiny, solution

MODEL = "Fahrenheit chose brine for his zero"  # stands only in the model answer and the criteria
GUIDE = f"""{MODEL}.

**Marking guide**

| Points | For | Students read |
|:--|:--|:--|
| 1 | {MODEL}. | You said where each scale starts. |
| 1 | A degree is `9/5` as large. | You compared the degrees. |
| 2 | They meet at -40. | You found where they meet. |

Mark the ideas."""
MARKUP = '<img src=x onerror="window.ran = 1"><b id=bold>=1+1</b>'
WRITTEN = {
    "ada": "They start apart, and\nthey meet once.",
    "bo": "I do not know.",
    "cy": "I do  not know. ",
    "di": MARKUP,
    "007": "=Zoë's “answer”; with, commas",
    "ed": "",
}


PASTED = "![image.png](attachment:image.png)"


def picture(colour):
    """A PNG of one colour, in base 64."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    dot = bytes(200 * (colour == name) for name in ("red", "green", "blue"))
    head = b"IHDR" + struct.pack(">IIBBBBB", 160, 60, 8, 2, 0, 0, 0)
    parts = head, b"IDAT" + zlib.compress((b"\0" + dot * 160) * 60), b"IEND"
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))).decode()


def with_picture(root, student, colour, text=PASTED):
    """Hand in an answer to `compare` with a pasted image.png. Returns the folder."""
    folder = hand_in(root, student, SOLVED | {"compare": text})
    pasted = {"image.png": {"image/png": picture(colour)}}
    edit(folder / "1_convert.ipynb", lambda cells: cells[-1].update(attachments=pasted))
    return folder


@cache
def _class_in(root):
    """Fourteen points: the tiny lab's ten, and `compare`, with a rubric, for four.

    Bo's `fahrenheit` is wrong, and Flo's first notebook is damaged.
    """
    make_tiny(root)
    asked = {
        "cell_type": "markdown",
        "id": "ask",
        "metadata": {},
        "source": "Compare the *scales*.",
    }
    question = json.loads(json.dumps(cell("written", "compare", solution(GUIDE), 4)))
    edit(root / "source" / LAB / "1_convert.ipynb", lambda cells: cells.extend([asked, question]))
    for student, text in (WRITTEN | {"flo": "Lost."}).items():
        own = {
            "why": f"Because, says {student}.",
            "fahrenheit": WRONG if student == "bo" else RIGHT,
        }
        folder = hand_in(root, student, SOLVED | own | {"compare": text})
    (folder / "1_convert.ipynb").write_text('{"cells": [')
    grade_lab(Course.find(root), LAB, jobs=1)
    return root


def copy_of_class(tmp_path_factory, folder):
    return shutil.copytree(_class_in(tmp_path_factory.getbasetemp() / "class"), folder / "course")


@pytest.fixture
def graded(tmp_path_factory, tmp_path, monkeypatch):
    """The path of a copy of that class, which is the working folder."""
    root = copy_of_class(tmp_path_factory, tmp_path)
    monkeypatch.chdir(root)
    return root


class Marker:
    """Asks what a page would ask, without a server."""

    def __init__(self, root, who="first", section=None):
        self.marking, self.who = Marking(Course.find(root), LAB, who, section=section), who

    def __call__(self, action, **fields):
        asked = Request(who=self.who, page=self.who, **fields)
        reply = asyncio.run(self.marking.answer(action, asked))
        self.marking.finish()
        return json.loads(json.dumps(reply))

    def look(self, student, question="compare"):
        return self("view", question=question, student=student)

    def save(self, view, *items, half=(), **fields):
        """Mark the answer in a view with these items, counted from 1. Returns the batch."""
        question = view["question"]
        shares = dict.fromkeys(items, 1) | dict.fromkeys(half, 0.5)
        chosen = {question["items"][n - 1]["key"]: share for n, share in shares.items()}
        fields = {"seen": dict(view["answer"]["seen"]), "rubric": question["rubric"]} | fields
        return self("save", question=question["id"], chosen=chosen, **fields)["batch"]


@contextmanager
def command_serving(folder, home, *words):
    """Run a command that starts a Jupyter server; yield its address and token."""
    token, log = secrets.token_hex(16), home / "server.log"
    places = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "cardlab", *words, *options],
            cwd=folder,
            env=os.environ | places | {"JUPYTER_TOKEN": token},
            stdout=output,
            stderr=output,
        )
    try:
        yield _address(server, home / "RUNTIME", log), token
    finally:
        server.terminate()
        server.wait()
