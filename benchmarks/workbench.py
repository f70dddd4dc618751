"""How long the steps take to appear under an answer: python benchmarks/workbench.py [LAB]

It prints the processor time of running an answer cell, its checks included, in an IPython shell:
for each worked answer, and for the lab's named mistakes, which are recorded and get their players.
"""

import contextlib
import re
import shutil
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[1]
RUNS = 5
AIM = 200  # milliseconds, for a failing cell
SETS_UP = re.compile(r"^(import|from|class|def) (?!_\()", re.MULTILINE)  # what an answer may need


def measure(shell: InteractiveShell, source: str, cell: str | None = None) -> tuple[float, bool]:
    """The milliseconds, and whether a step failed or the cell stopped."""
    start = time.process_time()
    with capture_output() as shown:
        shell.run_cell(source, store_history=True, cell_id=cell)
    spent = 1000 * (time.process_time() - start)
    said = "".join(output.data.get("text/plain", "") for output in shown.outputs)
    return spent, "✗" in said or said.startswith("Line ")


def mistakes(lab: str, cell: str, worked: str) -> dict[str, str]:
    path = ROOT / "autograder" / "specimens" / lab / "mistakes.toml"
    found = {}
    for name, mistake in tomllib.loads(path.read_text(encoding="utf-8")).items():
        if mistake["cell"] == cell:
            found[name] = mistake.get("source", worked)
            for old, new in mistake.get("edits", []):
                found[name] = found[name].replace(old, new)
    return found


def main(lab: str = "lab1_cards") -> None:
    failing: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "solutions" / lab, folder, dirs_exist_ok=True)
        shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        from cardkit.notebook import saved  # it hooks into a shell that is there already

        for notebook in map(saved.read, saved.lab_notebooks()):
            del shell.history_manager.input_hist_raw[1:]  # as in a new kernel
            for index, cell in enumerate(notebook.cells):
                if notebook.role(index) == "answer":
                    times = [measure(shell, cell.source, cell.id)[0] for _ in range(RUNS)]
                    print(
                        f"{cell.name:20} first {times[0]:5.0f} ms, median {median(times):5.0f} ms"
                    )
                    for name, source in mistakes(lab, cell.name, cell.source).items():
                        spent, failed = measure(shell, source, cell.id)
                        failing |= {name: spent} if failed else {}
                    measure(shell, cell.source, cell.id)
                elif notebook.role(index) == "given" and SETS_UP.search(cell.source):
                    measure(shell, cell.source)
    slow = {name: spent for name, spent in failing.items() if spent > AIM}
    print(f"{len(failing)} failing cells: median {median(failing.values()):.0f} ms", end=", ")
    print(f"{len(slow)} over {AIM} ms", *(f"{name} {slow[name]:.0f}" for name in slow), sep="\n  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
