"""Who handed in nothing. A student is not listed or given 0 while any work may be theirs."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from cardlab import files
from cardlab.archives import DAMAGE, Budget, Member, Refused, Unreadable, read_member
from cardlab.bookkeeping import Listed, stored_listed
from cardlab.course import Course
from cardlab.gradebook.attempts import label
from cardlab.gradebook.db import open_gradebook
from cardlab.gradebook.late_records import recorded
from cardlab.gradebook.lateness import extension, moment
from cardlab.lms.directory import Directory
from cardlab.lms.groups import groups_of
from cardlab.lms.names import is_another_name
from cardlab.people import Person, file_name, folded, scope

OWN_KINDS = ("account", "folder", "same")  # of keys; all others are an LMS's


class Absences:
    """`listed` has the students of a sheet, if that is to count in place of the stored roster."""

    def __init__(
        self, course: Course, lab: str, listed: Mapping[str, Person] | None = None
    ) -> None:
        self._course, self._lab = course, lab
        present, groups = set(course.students(lab)), groups_of(course, lab)
        with open_gradebook(course, backup=False) as book:
            self._known = known = Directory(course, book)
            roster = {
                known.in_lab(s, lab): Person((), s, known.names[s]) for s in known.roster(lab)
            }
            roster = dict(listed or roster)
            self.absent = {s: roster[s] for s in sorted(roster.keys() - present - groups.keys())}
            self._extensions = {
                s: extension(course.settings, lab, s, recorded(book, course, lab, s))
                for s in self.absent
            }
        # Those who handed in, but are tied to nobody on the roster.
        self.strangers = sorted(present - roster.keys() - set(groups.values())) if roster else []
        teams = known.teams(lab).values()
        grouped = {student for members in teams for student in members}
        self._partners = {s: own for team in teams for s in team if (own := present & set(team))}
        self._unknown_groups = [
            student
            for student in sorted(present & roster.keys() - grouped)
            if (sent := label(course.folder("submitted", student, lab))).key.startswith("canvas:")
            and is_another_name(sent.prefix, roster[student].name)
        ]
        self._grouped, self._unplaced = grouped, any(_unplaced(course, lab).glob("[!.]*"))

    def unsure(self, student: str, said: Listed | None = None) -> str:
        """Why an absent student may have handed in, if so. `said` comes from a newer sheet."""
        lab, person = self._lab, self.absent[student]
        if any(listed.handed_in for listed in self._listed(student, said)):
            return (
                "Moodle shows a submission, a draft or a reopened attempt, but the download had no "
                "files; download again, or fetch the earlier attempt"
            )
        if partners := self._partners.get(student):
            return (
                f"{' and '.join(sorted(partners))} of their group handed in different work; "
                "collect with --times, so that the newest counts"
            )
        if self._unplaced:
            folder = _unplaced(self._course, lab).relative_to(self._course.root).as_posix()
            return f"files wait in {folder}/; move each to submitted/<student>/{lab}/, or delete it"
        if self._unknown_groups and student not in self._grouped:
            return (
                f"the hand-in of {self._unknown_groups[0]} has another name, as a group's does; "
                f"give the groups to `cardlab collect {lab} --groups SHEET`"
            )
        if other := next((s for s in self.strangers if self._may_be(s, student, person)), None):
            return (
                f"the hand-in of {other} matches nobody on the roster; "
                "collect again with a --roster that has them, or with --groups"
            )
        return ""

    def may_have_zero(self, student: str, said: Listed | None = None) -> bool:
        """Not while they may have handed in, or their extension may last."""
        if self.unsure(student, said):
            return False
        if until := self._extensions[student]:
            return until < datetime.now(UTC)
        return not any(
            listed.undated
            or (listed.due and moment(self._course.settings, listed.due) >= datetime.now(UTC))
            for listed in self._listed(student, said)
        )

    def _listed(self, student: str, said: Listed | None) -> list[Listed]:
        ids = self._known.ids(student)
        return [said or Listed(), *(stored_listed(self._course, self._lab, s) for s in ids)]

    def _may_be(self, stranger: str, student: str, person: Person) -> bool:
        """An LMS's ids tell two people apart. A user name or a folder's may be misspelt."""
        kinds = self._known.scopes[stranger]
        of_lms = {kind for kind in kinds if not kind.startswith(OWN_KINDS)}
        if of_lms & (self._known.scopes[student] | set(map(scope, person.keys))):
            return False
        if of_lms and not ("account" in kinds and self._known.names[stranger]):
            return True  # It may be a group's.
        text = folded(f"{stranger} {self._known.names[stranger]}")
        return any(len(word) > 2 and word in text for word in folded(person.name).split())


def missing(course: Course, lab: str) -> dict[str, str]:
    """The names, by id, of the students on the roster who are known to have handed in nothing."""
    found = Absences(course, lab)
    return {s: person.name or s for s, person in found.absent.items() if not found.unsure(s)}


def set_aside(course: Course, lab: str, unplaced: list[Member], placed: Iterable[str]) -> None:
    """Copy the files that could not be placed to where they wait for the instructor."""
    folder, budget = _unplaced(course, lab), Budget(course.settings.for_lab(lab).limits)
    for path in placed if folder.exists() else ():
        (folder / file_name(path)).unlink(missing_ok=True)
    for member in unplaced:
        name = file_name(member.path)
        try:
            budget.spend(name, member.size)
            data = read_member(member)
        except (Refused, Unreadable, *DAMAGE) as error:
            name, data = f"{name}.txt", f"Not copied: {error}\n".encode(errors="replace")
        # This mark keeps a file that was dealt with from coming back with the next download.
        seen = folder / f".{files.digest([name, data])[:12]}"
        if not seen.exists():
            taken = (folder / name).exists()
            files.write(folder / (f"{seen.name[1:]}_{name}" if taken else name), data)
            seen.touch()


def _unplaced(course: Course, lab: str) -> Path:
    return course.folder("attempts", "_unplaced", lab)
