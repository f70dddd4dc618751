"""How long the steps take to appear under each worked answer: python benchmarks/workbench.py [LAB]

It prints the processor time of running the answer cell, its checks included, in an IPython shell.
"""

import contextlib
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

SOLUTIONS = Path(__file__).resolve().parents[1] / "solutions"
RUNS = 5


def measure(shell: InteractiveShell, source: str) -> float:
    start = time.process_time()
    with capture_output():
        shell.run_cell(source, store_history=True)
    return 1000 * (time.process_time() - start)


def main(lab: str = "lab1_cards") -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(SOLUTIONS / lab, folder, dirs_exist_ok=True)
        shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        from cardkit.notebook import saved  # it hooks into a shell that is there already

        for notebook in map(saved.read, saved.lab_notebooks()):
            shell.history_manager.reset(new_session=False)
            for index, cell in enumerate(notebook.cells):
                if notebook.role(index) == "answer":
                    times = [measure(shell, cell.source) for _ in range(RUNS)]
                    print(
                        f"{cell.name:20} first {times[0]:5.0f} ms, median {median(times):5.0f} ms"
                    )
                elif "import cardkit" in cell.source and notebook.role(index) == "given":
                    measure(shell, cell.source)


if __name__ == "__main__":
    main(*sys.argv[1:])
