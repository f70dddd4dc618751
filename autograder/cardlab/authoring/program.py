"""Joins a lab's worked answers into one module that runs in a terminal."""

from cardkit.code.modules import import_lines, main_block, module_text
from cardkit.code.pieces import cut
from cardlab.model import Lab, MasterCell


def program(lab: Lab) -> tuple[str, str]:
    """The module's file name and text. The last notebook's metadata gives `module` and `main`."""
    cells = [cell for master in lab.masters for cell in master.cells]
    cells = [cell for cell in cells if "own-tests" not in cell.tags]
    sources = [_code(cell) for cell in cells if cell.role == "answer" or "program" in cell.tags]
    options = lab.masters[-1].metadata["cardlab"]
    pieces = cut([*sources, main_block(options["main"])] if "main" in options else sources)
    text = module_text(
        f"The worked solution of {lab.name}, made by `cardlab build` from source/.",
        {line for lines in import_lines(pieces).values() for line in lines},
        [piece for piece in pieces if not piece.is_import],
    )
    return f"{options.get('module', lab.name)}.py", text


def _code(cell: MasterCell) -> str:
    """The cell's code, without the comments that tell a student what to write."""
    prompts = {line for line in cell.released.split("\n") if line.lstrip().startswith("#")}
    lines = (cell.solution or cell.source).split("\n")
    return "\n".join(line for line in lines if line not in prompts)
