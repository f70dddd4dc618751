"""What collect and export tell the instructor."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from cardlab.model import Choice
from cardlab.terminal import say, table
from cardlab.text import count
from cardlab.views.choices import HEADERS, rows

if TYPE_CHECKING:  # Collecting does not wait for the grader to be imported.
    from cardlab.lms.collect import Collected
    from cardlab.lms.plain import Exported


def tell_collected(done: "Collected") -> None:
    tally = ", ".join(f"{n} {word}" for word, n in Counter(done.outcomes.values()).items())
    say(f"{done.lab}, from {done.kind}: {count(len(done.outcomes), 'hand-in')} ({tally}).", "bold")
    for outcome, title in {
        "replaced": "Handed in again; the earlier attempt is in attempts/",
        "older": "Older than what is in submitted/, or seen before; kept in attempts/",
    }.items():
        _list(title, (student for student, what in done.outcomes.items() if what == outcome))
    _list("Refused, so these need attention", _reasons(done.refused))
    _list("Files that could not be matched to a student", done.unplaced)
    _list("Not on the roster, or has the same name as another student", done.strangers)
    _list("Handed in nothing", (f"{name} ({student})" for student, name in done.missing.items()))
    _tell_unsure(done.unsure)
    tell_notes(done.notes)


def tell_exported(done: "Exported") -> None:
    where = f", in the column {done.column}" if done.column else ""
    say(f"Wrote {count(len(done.scored), 'score')} to {done.output}{where}.", "bold")
    _list("Given their points so far", _reasons(done.so_far))
    _list("Left as the sheet had them" if done.column else "Left blank", _reasons(done.left))
    _list("No hand-in, so no score", done.missing)
    _list("No hand-in, so given 0", done.zeros)
    _tell_unsure(done.unsure)
    tell_choices(done.lab, done.choices)
    tell_notes(done.notes)


def tell_choices(lab: str, choices: Sequence[Choice]) -> None:
    if choices:
        say("\nHanded in more than once", "bold yellow")
        table(HEADERS, (row for choice in choices for row in rows(choice)))
        say(f"To choose: `cardlab keep {lab} --student ID --hand-in NUMBER`.")


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(note, "yellow")


def _tell_unsure(unsure: dict[str, str]) -> None:
    for why in dict.fromkeys(unsure.values()):
        _list(f"May have handed in, as {why}", (name for name in unsure if unsure[name] == why))


def _reasons(by_student: dict[str, str]) -> Iterable[str]:
    return (f"{student}: {reason}" for student, reason in by_student.items())


def _list(title: str, items: Iterable[str]) -> None:
    if lines := list(items):
        say(f"{title} ({len(lines)}):", "yellow")
        for line in lines:
            say("  " + line.replace("\n", " "))
