"""Which small changes to try first. A line is named only if the whole check passes with one."""

import ast
from collections.abc import Iterator, Set
from itertools import combinations
from typing import Any

from cardkit.code import runs
from cardkit.code.syntax import binds
from cardkit.diagnosis import Diagnosis, tree
from cardkit.diagnosis.tree import blame, every, last_word, parent
from cardkit.facts.changes import Guess, changes_of
from cardkit.facts.differences import differences
from cardkit.facts.scene import Scene
from cardkit.tracing.model import GIVEN

MOST_LINES = 40


def guesses(scene: Scene, lead: Diagnosis | None, proven: Set[tuple[str, int]]) -> list[Guess]:
    """The likeliest first. `proven` are the cells and lines that ran in checks that passed."""
    recent = [scene.statement(m.call) for m in reversed(scene.last)]
    ran = [line for line in dict.fromkeys([*recent, *scene.ran(ast.stmt)]) if line]
    ran = [line for line in ran if not binds([line, *tree.ancestors(line)][-2]) & scene.loaded]
    # Only the cell that ran last is searched. The others have had their own checks.
    order = {source: number for number, source in enumerate(runs.sources())}
    cells = [*map(tree.root, ran)] or [tree.read(runs.sources()[-1])]
    latest = max(cells, key=lambda cell: order.get(cell.source, -1))
    ran = [line for line in ran if tree.root(line) is latest]

    def suspicion(line: Any) -> float:
        place = tree.key(line), line.lineno
        if lead and place == (lead.cell, lead.line):
            return 9
        if place in proven:
            return 1 if line in recent else 0.6
        return 3 if line in recent else 1.2

    lines = {line: suspicion(line) for line in sorted(ran, key=suspicion)[::-1][:MOST_LINES]}
    lines |= _constants(scene, lines) if lines else {}
    found = [(g.chance * lines[line], g) for line in lines for g in changes_of(line)]
    found += [(3 * g.chance, g) for g in (*_parameters(scene), *differences(scene, latest))]
    return [guess for _, guess in sorted(found, key=lambda pair: -pair[0])]


def told(guess: Guess) -> Diagnosis:
    """It says where to look. The change itself is for the student to find."""
    why = guess.why or f"look at {guess.part}. With one small change there, this check passes."
    return blame(guess.node, "A detail is wrong", why)


def _constants(scene: Scene, lines: dict[Any, float]) -> dict[Any, float]:
    """The lines that set the constants which these use. They are less suspect than their users."""
    found: dict[Any, float] = {}
    given = dict.fromkeys(tree.read(scene.run.sources[GIVEN]).body, 1.0)
    uses = {last_word(n): at for line, at in (given | lines).items() for n in every(line, ast.expr)}
    for top in tree.root(next(iter(lines))).body:
        for line in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(line, ast.Assign) and (name := last_word(line.targets[0])) in uses:
                found[line] = min(uses[name], 1) * 0.4
    return found


def _parameters(scene: Scene) -> Iterator[Guess]:
    """A constructor that the check called refused what it got."""
    method = scene.function(scene.crash.call) if scene.crash and not scene.wanted.error else None
    if not method or method.name not in ("__init__", "__post_init__"):
        return
    fields = [line.target for line in parent(method).body if isinstance(line, ast.AnnAssign)]
    for one, other in combinations(method.args.args[1:] or fields, 2):
        first, second = (getattr(node, "arg", "") or last_word(node) for node in (other, one))
        why = f"the check gives `{first}` before `{second}`. Here they are the other way round."
        yield Guess(1, one, "", [tree.rename(one, first), tree.rename(other, second)], why)
