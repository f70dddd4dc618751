"""The closing summary of `cardlab grade`, in the terminal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from cardlab import terminal
from cardlab.model import Lab, MovedTest, Result, Standing
from cardlab.text import count, points
from cardlab.views.pages import change

LONGEST_LIST = 40
MOST_NAMES = 600  # beside the tests that moved, in all


class Summary:
    """What the closing summary needs of each student, and no more."""

    def __init__(self, dry_run: bool = False) -> None:
        self.dry_run = dry_run
        self.totals: list[float] = []
        self.tally: Counter[str] = Counter()
        self.attention: list[tuple[str, str]] = []
        self.repairs: list[tuple[str, str]] = []
        self.slips: list[tuple[str, str, str, str]] = []
        self.moved: list[tuple[str, str, str, str]] = []
        self.by_test: dict[MovedTest, list[str]] = defaultdict(list)
        self.handed_in_again: list[tuple[str, str, str]] = []

    def add(self, now: Standing, graded: bool = False, before: Result | None = None) -> None:
        assert now.result
        result = now.result
        if now.gave_way_to:
            self.tally += Counter(graded=graded, all=1)
            return
        self.tally += Counter(graded=graded, all=1, waiting=now.waiting > 0, late=now.penalty > 0)
        self.attention += [(now.student, reason) for reason in now.attention]
        if not now.attention:
            self.totals.append(now.total)
        if graded:
            self.tally["carried"] += any(notebook.carried for notebook in result.notebooks)
            self.repairs += [(now.student, note) for n in result.notebooks for note in n.notes]
            self.slips += [
                (now.student, f"{n.name}, line {s.cause.line}", s.cause.kind, points(s.cost))
                for n in result.notebooks
                for s in n.slips
            ]
        new = result.moves[len(before.moves) :] if before else ()
        if any(move.upgraded for move in new):
            self.tally["upgraded now"] += 1
        elif any(move.upgraded and move.hand_in == result.hand_in for move in result.moves):
            self.tally["upgraded"] += 1
        for move in new:
            self.moved.append(_row(now.student, move.before, move.after))
            self.tally["partial"] += move.is_partial
            for test in move.tests:
                self.by_test[test].append(now.student)
        if before and before.hand_in != result.hand_in and not new and before.score != result.score:
            self.handed_in_again.append((now.student, _score(before), _score(result)))
        self.tally["again"] += bool(before)

    def show(self, lab: Lab) -> None:
        say, tally = terminal.say, self.tally
        graded = f"{tally['graded']} {'would be ' * self.dry_run}graded"
        say(f"{lab.name}: {graded}, {tally['all'] - tally['graded']} unchanged.", "bold")
        if self.totals:
            low, middle, high = (points(f(self.totals)) for f in (min, median, max))
            say(f"Out of {points(lab.points)}: lowest {low}, median {middle}, highest {high}.")
        for key, what in {
            "waiting": f"to mark by hand: `cardlab mark {lab.name}`",
            "late": "with a late penalty",
            "carried": "partly scored on the solution's earlier classes",
            "upgraded": "scored differently since an earlier upgrade of cardlab; see the report",
        }.items():
            if tally[key]:
                say(f"{count(tally[key], 'hand-in')} {what}.")
        self._show_moves()
        if self.dry_run:
            _list("Would need attention (not a zero)", ["Student", "Why"], self.attention, "")
            say(f"\nThis was a dry run: nothing was stored. `cardlab grade {lab.name}` stores it.")
            return
        if tally["upgraded now"]:
            say(
                f"cardlab was upgraded, and {count(tally['upgraded now'], 'unchanged hand-in')} "
                "now scored differently. The report and the feedback name the tests. If you have "
                "returned these grades, export them again.",
                "bold yellow",
            )
        _list(
            "Slips that were fixed, and parts left out",
            ["Student", "Where", "Slip", "Cost"],
            self.slips,
        )
        _list("Repairs and tips, as the students read them", ["Student", "Note"], self.repairs)
        if self.attention:
            say("\nNeeds attention (not a zero)", "bold yellow")
            terminal.table(["Student", "Why"], sorted(self.attention))
            say(f"To make the points so far final: `cardlab accept {lab.name} --student ID`.")
        say(f"\nFeedback is in feedback/<student>/{lab.name}/. Next: `cardlab report {lab.name}`.")

    def _show_moves(self) -> None:
        say, columns = terminal.say, ["Student", "Before", "Now", "Change"]
        if self.moved:
            say(f"\nTest scores that {'would move' if self.dry_run else 'moved'}", "bold")
            terminal.table(columns, sorted(self.moved))
            if self.tally["partial"]:
                say("A notebook that was not graded is left out of these sums.")
            say("\nOn these tests", "bold")
            most = max(10, MOST_NAMES // len(self.by_test))
            for test in sorted(self.by_test, key=lambda test: (test.notebook, test.name)):
                names = sorted(self.by_test[test])
                more = f" and {len(names) - most} more" if names[most:] else ""
                title = f" ({test.title})" if test.title != test.name else ""
                say(f"  {test.notebook}, {test.name}{title}: {change(test)}")
                say(f"    {', '.join(names[:most])}{more}")
        elif self.tally["again"] or self.dry_run:
            verb = "would move" if self.dry_run else "moved"
            say(f"No score {verb} for a hand-in that is the same as before.")
        if self.handed_in_again:
            say("\nTest scores of hand-ins that changed", "bold")
            terminal.table(columns[:3], sorted(self.handed_in_again))


def _score(result: Result) -> str:
    unread = [notebook.name for notebook in result.notebooks if notebook.problem]
    if len(unread) == len(result.notebooks):
        return "not graded"
    return points(result.score) + f", without {', '.join(unread)}" * bool(unread)


def _row(student: str, before: float, after: float) -> tuple[str, str, str, str]:
    return student, points(before), points(after), "+" * (after > before) + points(after - before)


def _list(
    heading: str,
    columns: Sequence[str],
    rows: Sequence[tuple[str, ...]],
    rest: str = ", in the report",
) -> None:
    if rows:
        terminal.say(f"\n{heading}", "bold")
        terminal.table(columns, sorted(rows)[:LONGEST_LIST])
    if len(rows) > LONGEST_LIST:
        terminal.say(f"... and {len(rows) - LONGEST_LIST} more{rest}.")
