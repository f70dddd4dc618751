"""Joins a lab's worked answers into one module that runs in a terminal."""

import ast
import textwrap

from cardkit.code.syntax import statements
from cardlab.model import Lab

ENDING = """if __name__ == "__main__":
    try:
{main}
    except (EOFError, KeyboardInterrupt):
        print("\\nGoodbye.")
"""


def program(lab: Lab) -> tuple[str, str]:
    """The module's file name and text. The last notebook's metadata gives `module` and `main`."""
    imports: set[str] = set()
    parts = []
    for cell in (cell for master in lab.masters for cell in master.cells):
        if cell.role != "answer" and "program" not in cell.tags:
            continue
        source = cell.solution or cell.source
        lines = dict(enumerate(source.split("\n"), start=1))
        for node in statements(source):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                imports.add(ast.unparse(node))
                for number in range(node.lineno, (node.end_lineno or 0) + 1):
                    lines.pop(number, None)
        prompts = {line for line in cell.released.split("\n") if line.lstrip().startswith("#")}
        parts.append("\n".join(line for line in lines.values() if line not in prompts).strip("\n"))
    options = lab.masters[-1].metadata["cardlab"]
    if "main" in options:
        parts.append(ENDING.format(main=textwrap.indent(options["main"].strip(), " " * 8)))
    ordered = sorted(
        imports, key=lambda line: ("__future__" not in line, line.startswith("from"), line)
    )
    head = f'"""The worked solution of {lab.name}, made by `cardlab build` from source/."""'
    head = "\n\n".join(filter(None, [head, "\n".join(ordered)]))
    return f"{options.get('module', lab.name)}.py", "\n\n\n".join([head, *parts]).rstrip() + "\n"
