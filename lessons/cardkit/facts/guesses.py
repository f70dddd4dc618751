"""Changes that are worth a try. One is named only if the whole check passes with it."""

import ast
from itertools import combinations

from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import Found, blame, last_word
from cardkit.facts.scene import Scene


def guesses(scene: Scene) -> Found:
    start = scene.function(scene.crash.call) if scene.crash else None
    if start and start.name == "__init__" and not scene.wanted.error:
        for one, other in combinations(start.args.args[1:], 2):
            why = f"the check gives `{other.arg}` before `{one.arg}`, and this line has them "
            fix = [tree.rename(one, other.arg), tree.rename(other, one.arg)]
            yield blame(
                start, "Parameters are in the wrong order", why + "the other way round.", fix
            )
    for call in scene.ran(ast.Call) if not scene.error else ():
        if last_word(call.func) == "range" and 0 < len(call.args) < 3:
            why = f"this `range` stopped before `{tree.text(call.args[-1])}`, one round too early."
            yield blame(call, "A range is too short", why, tree.wrap(call.args[-1], "", " + 1"))
