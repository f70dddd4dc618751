"""Completes a resubmission of some notebooks with the others, from the attempts before it."""

from functools import cached_property
from pathlib import Path

from cardlab import files
from cardlab.archives import Budget, unpack
from cardlab.authoring.masters import compile_lab
from cardlab.course import Course
from cardlab.gradebook.attempts import Shelf
from cardlab.gradebook.db import open_gradebook, stored_lab
from cardlab.grading.match import Matcher
from cardlab.grading.read import read_folder
from cardlab.model import HandIn

TAKEN = "from_attempt_"  # and its number: the folder in which a notebook joins the hand-in


class Completer:
    def __init__(self, course: Course, lab: str) -> None:
        self.course, self.lab = course, lab
        self.limits = course.settings.for_lab(lab).limits

    @cached_property
    def _matcher(self) -> Matcher:
        with open_gradebook(self.course, backup=False) as book:
            stored = stored_lab(book, self.lab)[0]
        return Matcher(stored or compile_lab(self.course, self.lab))

    def complete(self, student: str, attempt: Path | None = None) -> list[str]:
        """By default, the attempt that counts. Returns a note for each notebook that is taken."""
        shelf = Shelf(self.course, student, self.lab)
        attempt, folders = attempt or shelf.current, shelf.folders()
        if not (earlier := folders[: folders.index(attempt)][::-1]):
            return []
        newest = read_folder(attempt, self.limits)
        if newest.refusal or newest.unreadable:
            return []  # What is missing may be in the damaged file, and that needs attention.
        have, notes = set(self._notebooks(newest).values()), []
        wanted: dict[Path, tuple[Path, str]] = {}
        for folder in earlier:
            found = self._notebooks(read_folder(folder, self.limits))
            for file in (file for file, name in found.items() if name not in have):
                copy = attempt / f"{TAKEN}{folder.name}" / file.replace("/", "_")[-100:]
                wanted[copy] = folder, file
            notes += [
                f"{student}: the newest attempt lacks {name}.ipynb, so it is taken from "
                f"{folder.relative_to(self.course.root).as_posix()}."
                for name in sorted(set(found.values()) - have)
            ]
            have |= set(found.values())
        for copy in set(attempt.glob(f"{TAKEN}*/[!.]*")) - wanted.keys():
            # A later attempt with that notebook has come in since. The grader skips hidden files.
            copy.replace(copy.with_name(f".{copy.name}"))
        for copy, origin in wanted.items():
            if not copy.exists():  # or else the instructor may have fixed it
                files.write(copy, self._read(*origin))
        return notes

    def _notebooks(self, hand_in: HandIn) -> dict[str, str]:
        """Which of the lab's notebooks each of the attempt's own files is."""
        own = (n for n in hand_in.notebooks if not n.file.startswith(TAKEN))
        return {n.file: name for n in own if (name := self._matcher.master_of(n))}

    def _read(self, folder: Path, file: str) -> bytes:
        """A file of an attempt, which may lie within zips."""
        path = next(p for p in (folder / file, *(folder / file).parents) if p.is_file())
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        while name != file:
            inside = unpack(data, Budget(self.limits), f"{name}/")
            name, data = next(item for item in inside if f"{file}/".startswith(f"{item[0]}/"))
        return data
