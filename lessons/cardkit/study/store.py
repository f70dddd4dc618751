"""A student's answers, in one text file beside their lessons.

Each line is a JSON object, and lines are only ever added. So two notebooks can write at once, and
damage loses no more than the lines that it touches. The name has no dot in front and does not end
in .json, since the site's backup leaves out the one and JupyterLite parses the other.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cardkit.json_files import append_lines, parse_lines, read_bytes
from cardkit.notebook.lessons import course_folder

NAME = "my_practice.txt"


@dataclass(frozen=True)
class Answered:
    skill: str
    right: bool
    when: float


@dataclass
class History:
    answers: list[Answered] = field(default_factory=list)  # oldest first
    reached: set[int] = field(default_factory=set)  # lessons

    def plus(self, records: Iterable[object]) -> "History":
        answers, reached, now = list(self.answers), self.reached, time.time()
        for record in records:
            match record:
                case {"skill": str(skill), "right": bool(right), "when": int(when)}:
                    answers.append(Answered(skill, right, max(0, min(when, now))))
                case {"reached": list(lessons)}:
                    reached = {n for n in lessons if isinstance(n, int)}
        answers.sort(key=lambda answer: answer.when)  # two computers' may be joined
        return History(answers, reached)


class Store:
    """Reads and adds to the file. What cannot be written stays in memory until the kernel stops."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.problem = ""
        self._unwritten: list[dict[str, object]] = []
        self._parsed, self._stored = b"", History()

    @classmethod
    def here(cls) -> "Store":
        return cls(course_folder() / NAME)

    def read(self) -> History:
        """Every click reads the file, so only the lines that are new are parsed."""
        data = read_bytes(self.path) if self.path else b""
        if not (data + b"\n").startswith(self._parsed + b"\n"):  # replaced, as by a backup
            self._parsed, self._stored = b"", History()
        self._stored = self._stored.plus(parse_lines(data[len(self._parsed) :]))
        self._parsed = data
        return self._stored.plus(self._unwritten)

    def add_answer(self, skill: str, right: bool) -> None:
        self._add({"skill": skill, "right": right, "when": int(time.time())})

    def set_reached(self, lessons: set[int]) -> None:
        self._add({"reached": sorted(lessons)})

    def reach(self, lessons: set[int]) -> None:
        if not lessons <= (before := self.read().reached):
            self.set_reached(before | lessons)

    def _add(self, record: dict[str, object]) -> None:
        self._unwritten.append(record)
        if not self.path:
            return
        try:
            append_lines(self.path, self._unwritten)
        except OSError as error:
            self.problem = (
                f"Your progress cannot be saved in {self.path}: {error.strerror}. "
                "You can go on, but it will be forgotten when this notebook stops."
            )
        else:
            self._unwritten, self.problem = [], ""
