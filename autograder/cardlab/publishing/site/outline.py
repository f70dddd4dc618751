"""Read the course's order, titles, times and pictures from its notebooks."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from mimetypes import guess_type
from pathlib import PurePosixPath

from nbformat import NotebookNode

from cardkit.pictures.anything import draw
from cardlab.authoring.notebooks import read_notebook
from cardlab.publishing.handout import Files
from cardlab.text import count

_NUMBER = r"\d+(?:\.\d+)?"
_TIME = re.compile(
    rf"\babout\s+(an|{_NUMBER})(?:\s*(?:to|-|–)\s*({_NUMBER}))?\s+(minute|hour)", re.IGNORECASE
)


@dataclass(frozen=True)
class Notebook:
    path: PurePosixPath
    data: NotebookNode

    @property
    def opening(self) -> str:
        return next((c.source for c in self.data.cells if c.cell_type == "markdown"), "")

    @property
    def title(self) -> str:
        heading = re.search(r"^#+ +(.+)", self.opening, re.MULTILINE)
        return heading[1].strip() if heading else self.path.stem

    @property
    def subject(self) -> str:
        """The title without a label such as "Lab 1, part 2:"."""
        words = self.title.split(": ", 1)[-1]
        return words[:1].upper() + words[1:]

    @property
    def blurb(self) -> str:
        """The first paragraph, in Markdown."""
        text = re.sub(r"^#.*", "", self.opening, flags=re.MULTILINE)
        return re.split(r"\n\s*\n", text.strip())[0]

    @property
    def minutes(self) -> float:
        """The first time stated, or the middle of a range; 0 if there is none."""
        if not (found := _TIME.search(self.opening)):
            return 0
        least, most, unit = (word.lower().replace("an", "1") for word in found.groups(""))
        return (float(least) + float(most or least)) / 2 * (60 if unit == "hour" else 1)

    def setting(self, name: str) -> str:
        return str(self.data.metadata.get("cardlab", {}).get(name, ""))


@dataclass(frozen=True)
class Unit:
    """A lesson, which is one notebook, or a lab."""

    notebooks: list[Notebook]
    picture: str  # HTML
    lab: str = ""

    @property
    def title(self) -> str:
        if not self.lab:
            return self.notebooks[0].title
        name = re.sub(r"^lab[ _-]?(\d+)[ _-]", r"Lab \1: ", self.lab).replace("_", " ")
        return re.sub(r"(^|: )\w", lambda first: first[0].upper(), name)

    @property
    def minutes(self) -> float:
        """0 unless every notebook states its time."""
        times = [notebook.minutes for notebook in self.notebooks]
        return sum(times) if all(times) else 0


def duration(minutes: float) -> str:
    return count(round(minutes), "minute") if minutes < 120 else count(round(minutes / 60), "hour")


def outline(contents: Files) -> list[Unit]:
    """The lessons in order, and each lab after the last lesson that it names, or at the end."""
    folders: dict[str, list[Notebook]] = {}
    for path in map(PurePosixPath, sorted(contents, key=_in_number_order)):
        if path.suffix == ".ipynb" and len(path.parts) == 2:
            notebook = Notebook(path, read_notebook(path, contents[str(path)]))
            folders.setdefault(path.parts[0], []).append(notebook)
    lessons = folders.pop("lessons", [])
    places = {lesson.path.stem: place for place, lesson in enumerate(lessons)}
    units = [
        (place, Unit([lesson], _saved_picture(lesson))) for place, lesson in enumerate(lessons)
    ]
    after = 0
    for lab, notebooks in folders.items():
        named = [places[name] for n in notebooks if (name := n.setting("lesson")) in places]
        after = max(after, *named or [len(lessons)])  # and never before an earlier lab
        units.append((after, Unit(notebooks, _lab_picture(notebooks[0], contents), lab)))
    return [unit for _, unit in sorted(units, key=lambda pair: pair[0])]


def _in_number_order(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name)


def _saved_picture(lesson: Notebook) -> str:
    """The largest picture that the cell tagged `cover` shows, or else any cell."""
    covers = [cell for cell in lesson.data.cells if "cover" in cell.metadata.get("tags", [])]
    outputs = (out for cell in covers or lesson.data.cells for out in cell.get("outputs", []))
    return max(map(picture, outputs), key=len, default="")


def picture(output: NotebookNode) -> str:
    """A saved output as HTML, or "" if it is only text."""
    data = output.get("data", {})
    if "image/png" in data:
        return _image("image/png", b64decode(data["image/png"]))
    return data.get("text/html") or data.get("image/svg+xml", "")


def _lab_picture(first: Notebook, contents: Files) -> str:
    """The cards that the first notebook names as its `cover`, or else an image in the folder."""
    if cards := first.setting("cover"):
        return draw(cards)
    for name, data in contents.items():
        kind = guess_type(name)[0] or ""
        if kind.startswith("image/") and PurePosixPath(name).parent == first.path.parent:
            return _image(kind, data)
    return ""


def _image(kind: str, data: bytes) -> str:
    return f'<img alt="" src="data:{kind};base64,{b64encode(data).decode()}">'
