"""What a marker reads from the hand-in itself: pictures, documents, and prose among the cells."""

import base64
from pathlib import PurePosixPath

from cardlab.authoring.sources import lab_files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.grading import prose
from cardlab.grading.match import Matcher, origins
from cardlab.grading.read import read_hand_in
from cardlab.model import HandIn, Lab, Result, Shown
from cardlab.text import decode
from cardlab.views.written import Pictures, as_seen, names_a_picture

_LONGEST_SHOWN = 100_000  # characters of one text


def texts(course: Course, lab: Lab, result: Result) -> list[dict[str, str]]:
    """Each has a `file`, and its `text` or `html` if the page can show it."""
    hand_in = read_hand_in(course, lab.name, result.student)
    found = []
    for file in prose.documents(hand_in, lab_files(course, lab.name), ()):
        if data := hand_in.files.get(file):
            is_text = PurePosixPath(file).suffix.lower() in (".txt", ".md")
            text = decode(data)[:_LONGEST_SHOWN] if is_text else ""
            found.append({"file": file, "text": text})
    matcher, masters = Matcher(lab), {master.name: master for master in lab.masters}
    answers = {f"{n.name}/{k}": text for n in result.notebooks for k, text in n.answers.items()}
    for notebook in hand_in.notebooks:
        master = masters.get(matcher.master_of(notebook))
        known = origins(master, notebook) if master else [None] * len(notebook.cells)
        if text := "\n\n".join(prose.unplaced(notebook.cells, known, answers)):
            found.append({"file": notebook.file, "html": as_seen(text, _pictures(hand_in, text))})
    return found


def formatted(course: Course, lab: str, student: str, text: str, shown: Shown) -> str:
    """An answer as HTML. Version 0.2 noted no pictures, so those are looked for by their cells."""
    if not (shown or names_a_picture(text)):
        return as_seen(text)
    hand_in = read_hand_in(course, lab, student)
    noted = [(name, hand_in.pictures.get(key, "")) for name, key in shown]
    return as_seen(text, noted or _pictures(hand_in, text))


def _pictures(hand_in: HandIn, text: str) -> Pictures:
    """The pictures of the cells whose whole text is part of this text."""
    found = (
        (name, hand_in.pictures[key])
        for notebook in hand_in.notebooks
        for index, shown in notebook.pictures.items()
        if notebook.cells[index].source.strip() in text
        for name, key in shown
    )
    return list(dict.fromkeys(found))


def download(course: Course, lab: str, student: str, file: str) -> str:
    """One of the hand-in's files, in base 64."""
    data = read_hand_in(course, lab, student).files.get(file)
    if data is None:
        raise CardlabError(f"{file} is no longer in the hand-in; press R to look again.")
    return base64.b64encode(data).decode()
