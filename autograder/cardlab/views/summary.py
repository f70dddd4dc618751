"""The closing summary of `cardlab grade`, in the terminal."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from cardlab import terminal
from cardlab.model import Lab, Result, Standing
from cardlab.text import count, points

LONGEST_LIST = 40


class Summary:
    """What the closing summary needs of each student, and no more."""

    def __init__(self) -> None:
        self.totals: list[float] = []
        self.tally: Counter[str] = Counter()
        self.attention: list[tuple[str, str]] = []
        self.repairs: list[tuple[str, str]] = []
        self.slips: list[tuple[str, str, str, str]] = []
        self.moved: list[tuple[str, str, str, str]] = []

    def add(self, now: Standing, graded: bool = False, before: Result | None = None) -> None:
        assert now.result
        result = now.result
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
        upgrades = [move for move in result.moves if move.upgraded]
        if upgrades and before and result.moves != before.moves and result.moves[-1].upgraded:
            self.tally["upgraded now"] += 1
        elif upgrades:
            self.tally["upgraded"] += 1
        if before and (change := round(result.score - before.score, 2)):
            sign = "+" if change > 0 else ""
            self.moved.append(
                (now.student, points(before.score), points(result.score), sign + points(change))
            )

    def show(self, lab: Lab) -> None:
        say, tally = terminal.say, self.tally
        say(
            f"{lab.name}: {tally['graded']} graded, {tally['all'] - tally['graded']} unchanged.",
            "bold",
        )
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
        if self.moved:
            say("\nTest scores that moved", "bold")
            terminal.table(["Student", "Before", "Now", "Change"], sorted(self.moved))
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


def _list(heading: str, columns: Sequence[str], rows: Sequence[tuple[str, ...]]) -> None:
    if rows:
        terminal.say(f"\n{heading}", "bold")
        terminal.table(columns, sorted(rows)[:LONGEST_LIST])
    if len(rows) > LONGEST_LIST:
        terminal.say(f"... and {len(rows) - LONGEST_LIST} more, in the report.")
