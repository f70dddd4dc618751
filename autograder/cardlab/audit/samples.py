"""A sample class for the demo: hand-ins made from a lab's specimens, and a few accidents."""

import ast
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain

from cardkit.code.syntax import plain_tree
from cardlab.audit.specimens import Answers, Specimens, answer_cells
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.model import Lab

Files = dict[str, bytes]

CLASS_SIZE = 30
FAVOURITES = 4  # mistakes that many of the class make, as in a real one
WRITTEN = [f"This is sample answer {number}, for you to mark." for number in range(1, 9)]


def sample_class(lab: Lab, specimens: Specimens, due: datetime) -> dict[str, Files]:
    """Each sample student's files, the same every time. `due` is in UTC."""
    chance = random.Random(lab.name)
    solved = {name: source for name, source in solution(lab).items() if name in answer_cells(lab)}
    wording = random.Random(0)

    def written() -> Answers:
        names = (cell.name for master in lab.masters for cell in master.having("manual"))
        return {name: wording.choice(specimens.written.get(name) or WRITTEN) for name in names}

    right = [answers | written() for answers in specimens.right.values()]
    ordinary = chain(right, (solved | written() | w for w in _mistaken(specimens, chance)))

    accidents = _accidents(lab, list(solved), [chance.choice(right) for _ in range(5)])
    usual = [filled_in(lab, next(ordinary)) for _ in range(CLASS_SIZE - len(accidents))]
    chance.shuffle(usual)
    students = {f"sample_{number:02}": files for number, files in enumerate(usual, 1)}
    students |= {f"sample_{accident}": files for accident, files in accidents.items()}
    for student, files in students.items():
        early = timedelta(minutes=-30 * 60 if student == "sample_late" else chance.randrange(4000))
        files["timestamp.txt"] = f"{due - early:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    return students


def _mistaken(specimens: Specimens, chance: random.Random) -> Iterator[Answers]:
    """An endless supply of wrong answers, a few at a time."""
    mistakes = list(specimens.mistakes.values())
    favourites = chance.sample(mistakes, min(FAVOURITES, len(mistakes)))
    while True:
        made = chance.sample(mistakes, min(chance.randint(1, 4), len(mistakes)))
        made += [mistake for mistake in favourites if chance.random() < 0.3]
        yield {mistake.cell: mistake.source for mistake in made}


def _accidents(lab: Lab, cells: list[str], right: list[Answers]) -> dict[str, Files]:
    looping, typo, half, fine, copied = right
    first, last = cells[0], cells[-1]
    unfinished = {name: half[name] for name in cells[: len(cells) // 2]}
    truncated = filled_in(lab, fine)
    final = list(truncated)[-1]
    truncated[final] = truncated[final][: len(truncated[final]) // 2]
    return {
        "endless_loop": filled_in(lab, looping | {last: _endless(looping[last])}),
        "syntax_error": filled_in(lab, typo | {first: typo[first] + '\nprint("done"'}),
        "unfinished": filled_in(lab, unfinished),
        "untouched": filled_in(lab, {}),
        "truncated": truncated,
        "late": filled_in(lab, fine),
        "renamed": {f"Copy of {name}": data for name, data in filled_in(lab, copied).items()},
    }


def _endless(source: str) -> str:
    """The answer, with a loop that never ends near the end of its last function."""
    functions = [node for node in ast.walk(plain_tree(source)) if isinstance(node, ast.FunctionDef)]
    ends = [function.body[-1] for function in functions]
    line, column = max(((end.lineno - 1, end.col_offset) for end in ends), default=(0, 0))
    lines = source.split("\n")
    lines.insert(line, " " * column + "while True: pass")
    return "\n".join(lines)
