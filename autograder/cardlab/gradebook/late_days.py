"""The late days that each student may use in a term without a penalty.

They go to the labs in the order of their due dates. A late hand-in uses one day for each day
that it is late, while there are any, unless that would not lower its penalty. A group can use as
many as the member who has fewest, and each member pays them.

Balances follow from dates and times alone, so the order of grading cannot matter.
"""

import sqlite3
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

from cardlab.course import Course
from cardlab.gradebook.acceptances import accepted_holds, among
from cardlab.gradebook.db import open_gradebook, stored_result
from cardlab.gradebook.groups import sharing
from cardlab.gradebook.identity import class_of
from cardlab.gradebook.late_records import class_due, own_lateness
from cardlab.gradebook.lateness import by_policy, percent_off
from cardlab.model import Lateness
from cardlab.settings import Late
from cardlab.text import count

RULE = "They are used in the order of the labs' due dates, wherever they lower a penalty."
GROUP_RULE = "A group can use as many as the member who has fewest, and each member pays them."
NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Balance:
    left: int
    least: int  # what is left if each unknown lateness turns out as bad as it can
    unsure: str = ""  # the first lab with such a lateness
    used: tuple[tuple[str, int], ...] = ()  # by lab


class Bank:
    def __init__(self, db: sqlite3.Connection, course: Course) -> None:
        self._db, self._course, self._days = db, course, course.settings.late.bank_days
        labs = course.labs if self._days else []
        self.labs = sorted(labs, key=lambda lab: class_due(db, course, lab) or NEVER)

    def applied(self, lab: str, student: str, late: Lateness) -> Lateness:
        """A hand-in's lateness once late days are used, with what is left after it."""
        if lab not in self.labs:
            return late
        late, after = self._charge(lab, student, late)
        names = class_of(self._db, self._course.root, lab)[0].names
        left = {p: f"{'at most ' if own.unsure else ''}{own.left}" for p, own in after.items()}
        if len(after) == 1:
            ((person, own),) = after.items()
            used = ", ".join(f"{days} on {name}" for name, days in own.used)
            said = f"After this lab you have {left[person]} of your {count(self._days, 'late day')}"
            said += f" left (used: {used}). {RULE}" if used else f" left. {RULE}"
        else:
            each = "; ".join(f"{names.get(person) or person} {left[person]}" for person in after)
            said = f"Late days left after this lab: {each}. {RULE} {GROUP_RULE}"
        return replace(late, bank=said)

    def left(self, student: str) -> Balance:
        """After all that has been collected."""
        person = class_of(self._db, self._course.root, self.labs[-1])[0].person(student)
        return self._after(len(self.labs) - 1, person)

    def _after(self, turn: int, person: str) -> Balance:
        if turn < 0:
            return Balance(self._days, self._days)
        db, course, lab, balances = self._db, self._course, self.labs[turn], _balances(self._db)
        if (lab, person) not in balances:
            student = class_of(db, course.root, lab)[0].in_lab(person, lab)
            sender, late = sharing(db, course, lab, student)[0], Lateness()
            if (folder := course.folder("submitted", sender, lab)).exists():
                late = own_lateness(db, course, lab, sender, folder)[0]
            if late.hold and (result := stored_result(db, lab, sender)[0]):
                # Once it is accepted, it counts as on time.
                late = Lateness() if among(accepted_holds(db, lab, result), late.hold) else late
            after = self._charge(lab, student, late)[1]
            # A group's own folder has no days of its own, but those of its poorest member.
            after.setdefault(person, min(after.values(), key=lambda own: own.left))
            balances |= {(lab, p): own for p, own in after.items()}
        return balances[lab, person]

    def _charge(
        self, lab: str, student: str, late: Lateness
    ) -> tuple[Lateness, dict[str, Balance]]:
        """The lateness that remains, and the balance of each person who shares the hand-in."""
        db, course, policy = self._db, self._course, self._course.settings.for_lab(lab).late
        people = map(class_of(db, course.root, lab)[0].person, sharing(db, course, lab, student)[1])
        before = {person: self._after(self.labs.index(lab) - 1, person) for person in people}
        left = min(policy.bank_days, *(own.left for own in before.values()))
        used = _used(policy, late.days, left)
        most, unsure = used, ""
        if late.unknown and percent_off(policy, 1) and left:
            most, unsure = left, lab
        elif unsure := next((own.unsure for own in before.values() if own.unsure), ""):
            least = min(left, *(own.least for own in before.values()))
            if _used(policy, late.days, least) == used:
                unsure = ""
            else:
                why = f"its penalty depends on the late days that {unsure} takes; settle that first"
                late = replace(late, unknown=why, subject="late days")
        if used:
            rest = by_policy(late.handed_in, late.days, policy, used)
            late = replace(late, percent=rest.percent, sentence=rest.sentence)
        spent = ((lab, used),) if used else ()
        return late, {
            person: Balance(
                own.left - used, max(0, own.least - most), own.unsure or unsure, own.used + spent
            )
            for person, own in before.items()
        }


def bank_notes(course: Course, lab: str) -> list[str]:
    """What may make the late days in this lab other than the instructor expects."""
    with open_gradebook(course, backup=False) as db:
        labs = Bank(db, course).labs
        costly = [other for other in labs if percent_off(course.settings.for_lab(other).late, 1)]
        if labs and not costly:
            return ["course.toml has bank_days, but no percent_per_day, so no late day is used."]
        return [
            f"{other} is due earlier and has not been collected. It comes first for late days, "
            f"so penalties in {lab} may yet rise."
            for other in (costly[: costly.index(lab)] if lab in costly else ())
            if class_due(db, course, other) and not course.students(other)
        ]


def _used(policy: Late, days_late: int, left: int) -> int:
    used = min(days_late, left)
    return used if percent_off(policy, days_late - used) < percent_off(policy, days_late) else 0


@lru_cache(maxsize=1)
def _balances(db: sqlite3.Connection) -> dict[tuple[str, str], Balance]:
    """By lab and person. Groups tie a whole class together, so each is worked out only once."""
    return {}
