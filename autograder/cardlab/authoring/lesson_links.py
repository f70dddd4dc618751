"""Finds text and settings that send a student to a lesson that the course no longer has."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from cardkit.notebook.answers import Cell
from cardlab.model import Lab
from cardlab.text import decode

_NAME = re.compile(r"(?<=`)\d\d_[a-z]\w*(?=`)|(?<![\w-])\d\d_[a-z]\w*(?=\.ipynb)")
_NUMBERS = re.compile(r"\b[Ll]essons? (\d\d?(?:(?:, |,? and |,? or | to )\d\d?\b)*)(?!\w)")


def in_labs(root: Path, labs: Iterable[Lab]) -> list[str]:
    """Only a lab that names a lesson in its metadata is taken to mean those in lessons/."""
    places = {}
    for lab in labs:
        if any(cell.lesson for master in lab.masters for cell in master.cells):
            own = {master.name for master in lab.masters}
            for master in lab.masters:
                named = {name for cell in master.cells for name in _mentions(cell.source)} - own
                named |= {cell.lesson for cell in master.cells} - {""}
                places[f"source/{lab.name}/{master.name}.ipynb"] = named
    return _warnings(root, places)


def in_lessons(root: Path) -> list[str]:
    folder, texts = root / "lessons", {}
    for path in sorted(folder.glob("*.ipynb")):
        with suppress(ValueError, KeyError, TypeError, AttributeError):  # `handout` refuses it
            cells = json.loads(decode(path.read_bytes()))["cells"]
            texts[path.name] = "\n".join(Cell.from_json(cell).source for cell in cells)
    texts |= {path.name: decode(path.read_bytes()) for path in sorted(folder.glob("*.md"))}
    return _warnings(root, {f"lessons/{name}": set(_mentions(t)) for name, t in texts.items()})


def _mentions(text: str) -> Iterator[str]:
    """Lessons by name, as in `05_collections`, or by number, as in "lessons 2 and 3"."""
    yield from _NAME.findall(text)
    for numbers in _NUMBERS.findall(text):
        yield from map(_number, re.findall(r"\d+", numbers))


def _number(lesson: str) -> str:
    """Its number, as 5 for 05_collections. A lesson without a number keeps its name."""
    return str(int(found[0])) if (found := re.match(r"\d+", lesson)) else lesson


def _warnings(root: Path, places: Mapping[str, set[str]]) -> list[str]:
    have = {path.stem for path in (root / "lessons").glob("*.ipynb")}
    have |= set(map(_number, have))
    lacking = set().union(*places.values()) - have
    names = {_number(name): name for name in sorted(lacking, key=len)}  # the name, if it is known
    missing: dict[str, list[str]] = defaultdict(list)
    for place, named in places.items():
        for name in {names.get(name, name) for name in named & lacking}:
            missing[name].append(place)
    return [
        f"Lesson {name} is not in lessons/, but students are sent to it by {', '.join(where)}. "
        "Put it back, or change the text there, and any `lesson` in the metadata."
        for name, where in sorted(missing.items())
    ]
