"""Describes a few lines of a recorded run in words, for pages that cannot show the player."""

from dataclasses import dataclass

from cardkit.tracing.model import GIVEN, Moment, Run

MOST_LINES = 8
LONGEST = 120


@dataclass(frozen=True)
class Told:
    """One of the student's lines that ran, and what it did."""

    within: str
    line: int
    code: str
    outcome: str


def story(run: Run, focus: int) -> tuple[Told, ...]:
    """The student's own lines that lead up to the moment `focus`."""
    told = []
    start = run.last_start if focus >= run.last_start else 0
    own = [n for n in range(start, focus + 1) if run.moments[n].call.cell != GIVEN]
    lines = [n for n in own if run.moments[n].event == "line" or run.moments[n].skipped]
    while lines and len(run.moments[lines[-1]].calls) > len(run.moments[focus].calls):
        lines.pop()  # within a call that the last line made
    for index in lines[-MOST_LINES:]:
        call = run.moments[index].call
        outcome = "; ".join(_outcome(run, index))
        told.append(Told(call.name, call.line, run.line(call)[:LONGEST], outcome[: 2 * LONGEST]))
    return tuple(told)


def _outcome(run: Run, index: int) -> list[str]:
    moment = run.moments[index]
    depth, before = len(moment.calls), run.moments[index - 1]
    parts = [f"(after {moment.skipped:,} more lines)"] if moment.skipped > 1 else []
    if len(before.calls) < depth or before.call.name != moment.call.name:
        given = [f"{name} = {text}" for name, text in _values(moment).items() if "self" not in name]
        parts += ["with " + ", ".join(given)] if given and len(before.calls) <= depth else []
    later = (m for m in run.moments[index + 1 :] if len(m.calls) <= depth)
    after = next(later, moment) if moment.event == "line" else moment
    if len(after.calls) != depth or after.call.name != moment.call.name:
        return parts
    if after.skipped < 2:
        old = _values(moment)
        parts += [f"{k} is now {v}" for k, v in _values(after).items() if old.get(k) != v]
    if printed := run.printed[moment.printed : after.printed].strip():
        parts.append(f"printed {printed[:60]!r}")
    if after.event in ("return", "error") and after.call.line == moment.call.line:
        value = after.words(after.value)
        verb = "raised" if after.event == "error" else "returned"
        parts.append(f"{verb} {'nothing' if value == 'None' else value}")
    return parts


def _values(moment: Moment) -> dict[str, str]:
    """The innermost call's variables, with those of `self` in the place of `self`."""
    rows = dict(moment.call.variables)
    if isinstance(own := rows.pop("self", ""), int):
        rows |= {f"self.{name}": value for name, value in moment.thing(own).rows if name[:1] != "("}
    return {name: moment.words(value) for name, value in rows.items()}
