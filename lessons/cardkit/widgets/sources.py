"""Decide what drives a widget: the classes given, the course's solutions, or a recording."""

import gzip
import json
import sys
from functools import cache
from importlib.resources import files
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

MODULES = {"lab1_cards": "deal_hands", "lab2_trump": "trump", "lab3_blackjack": "blackjack"}
SOLUTIONS = "Running on the course's solutions"
RECORDING = "Playing a recording of the course's solutions"
STAND_IN = "Running on a simple model, not on your classes"


def choose(lab: str, fallback: str, **given: Any) -> tuple[list[Any], str]:
    """The classes to use, in the order of `given`, and a caption that says whose they are.

    With no classes given and no solutions nearby, the list is empty and the caption is `fallback`.
    """
    missing = [name for name, thing in given.items() if thing is None]
    if len(missing) == len(given):
        module = solution(lab)
        return ([getattr(module, name) for name in given], SOLUTIONS) if module else ([], fallback)
    if missing:
        raise TypeError(f"{missing[0]} is missing: give all of {', '.join(given)}, or none.")
    for name, thing in given.items():
        if not callable(thing):
            raise TypeError(
                f"Give {name} itself, without parentheses, not a {type(thing).__name__}."
            )
    names = ", ".join(getattr(thing, "__name__", name) for name, thing in given.items())
    return list(given.values()), f"Running on your {names}"


def solution(lab: str) -> ModuleType | None:
    """The lab's worked solution, if this folder or one above it has it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        path = folder / "solutions" / lab / f"{MODULES[lab]}.py"
        if path.is_file():
            return _load(path, path.stat().st_mtime_ns)
    return None


@cache
def _load(path: Path, version: int) -> ModuleType:
    spec = spec_from_file_location(f"_solution_{path.stem}", path)
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # leaves no __pycache__ there
    return module


@cache
def recorded_lines(name: str) -> list[str]:
    """A recording: one JSON value a line, so that only the lines in use need be parsed."""
    packed = files(__package__).joinpath("recordings", f"{name}.jsonl.gz").read_bytes()
    return gzip.decompress(packed).decode().splitlines()


def recorded(name: str, line: int = 0) -> Any:
    return json.loads(recorded_lines(name)[line])
