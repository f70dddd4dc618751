"""Real pytest in a notebook. `%load_ext cardkit.bughunt` adds two cell commands:

%%pytest       runs the cell's tests; they see the notebook's names
%%hunt Purse   runs them on a right Purse, and then on each buggy one
"""

from textwrap import indent
from typing import Any

from IPython.core.error import UsageError

from .runner import OUTSIDE, Run, run_tests
from .suspects import SUSPECTS


def load_ipython_extension(shell: Any) -> None:
    """Register the two commands. IPython calls this."""

    def pytest(_line: str, cell: str) -> None:
        run = run_tests(cell, shell.user_ns)
        if run.mistake and run.failed == [OUTSIDE]:
            print(_own_error(run))
        else:
            print(run.report if run.passed or run.failed else _NOT_STARTED)

    def hunt_cell(line: str, cell: str) -> None:
        print(hunt_bugs(line.strip(), cell, shell.user_ns))

    shell.register_magic_function(pytest, "cell")
    shell.register_magic_function(hunt_cell, "cell", "hunt")


_NOT_STARTED = "○ not started: no test ran. Write a function whose name starts with test_."


def hunt_bugs(name: str, tests: str, names: dict[str, Any]) -> str:
    """Say which of the planted bugs in the class `name` the tests catch."""
    return hunt(name, tests, names)[1]


def hunt(name: str, tests: str, names: dict[str, Any]) -> tuple[bool, str]:
    """Whether the tests catch them all, and the report."""
    if name not in SUSPECTS:
        raise UsageError(f"write %%hunt and then one of {', '.join(SUSPECTS)}")
    right, *bugs = SUSPECTS[name]
    run = run_tests(tests, names | {name: right})
    if run.mistake:
        return False, _own_error(run)
    if run.failed:
        advice = "Compare them with the rules, and fix them first."
        return False, f"✗ Your tests fail on a {name} that is right. {advice}\n\n{run.report}"
    if not run.passed:
        return False, _NOT_STARTED
    lines, caught = [], 0
    for number, bug in enumerate(bugs, 1):
        failed = run_tests(tests, names | {name: bug}, "--exitfirst").failed
        caught += bool(failed)
        verdict = f"caught by {failed[0]}" if failed else f"escaped. {bug.__doc__}"
        lines.append(f"    bug {number} {verdict}")
    mark = "✓" if caught == len(bugs) else "✗"
    tally = f"{mark} You caught {caught} of {len(bugs)} bugs in {name}"
    return caught == len(bugs), "\n".join([tally, *lines])


def _own_error(run: Run) -> str:
    return (
        f"✗ There is an error in this cell. Fix it, and run again.\n{indent(run.mistake, '    ')}"
    )
