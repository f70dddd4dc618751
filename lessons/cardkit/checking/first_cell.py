"""What a check says when it is run before its notebook's first cell."""

import sys

ADVICE = (
    "○ This check cannot run yet. Run the first code cell of this notebook (it begins with\n"
    "  `import cardkit`), then your answer cell, and then this check.\n"
    "  You need to do that each time that you open the notebook or restart the kernel."
)


class FirstCellNotRun(NameError):
    """Jupyter shows its message in place of a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def require_first_cell() -> None:
    """Stop the calling cell unless the cell that imports cardkit and loads earlier work has run."""
    if "cardkit" not in sys._getframe(1).f_globals:
        raise FirstCellNotRun(ADVICE)
