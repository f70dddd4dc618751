"""How long the steps take to appear under an answer.

    python benchmarks/workbench.py [LAB ...] [--against COMMIT] [--repeat N]

It prints the processor time of running an answer cell, its checks included, in an IPython shell:
for each worked answer, and for the lab's named mistakes, which are recorded and get their players.
`--against` also times the worked answers of an earlier commit, with the `cardkit` of that commit.
`--repeat` does it all N times, in new processes, and keeps each cell's least time.
"""

import argparse
import contextlib
import multiprocessing
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[1]
RUNS = 5
AIM = 200  # milliseconds, for a failing cell
SETS_UP = re.compile(r"^(import|from|class|def) (?!_\()", re.MULTILINE)  # what an answer may need

Times = dict[str, float]  # milliseconds, by the name of an answer or a mistake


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


def run_lab(root: Path, lab: str, failing: bool) -> Times:
    """The times of the worked answers, or of the mistakes that fail a visible check."""
    found = Times()
    sys.path.insert(0, str(root / "lessons"))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(root / "solutions" / lab, folder, dirs_exist_ok=True)
        shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        from cardkit.notebook import saved  # it hooks into a shell that is there already

        for notebook in map(saved.read, saved.lab_notebooks()):
            del shell.history_manager.input_hist_raw[1:]  # as in a new kernel
            for index, cell in enumerate(notebook.cells):
                if notebook.role(index) == "answer" and failing:
                    measure(shell, cell.source, cell.id)
                    for name, source in mistakes(lab, cell.name, cell.source).items():
                        spent, failed = measure(shell, source, cell.id)
                        found |= {name: spent} if failed else {}
                    measure(shell, cell.source, cell.id)
                elif notebook.role(index) == "answer":
                    times = [measure(shell, cell.source, cell.id)[0] for _ in range(RUNS)]
                    found[cell.name] = median(times)
                elif notebook.role(index) == "given" and SETS_UP.search(cell.source):
                    measure(shell, cell.source)
    return found


def in_new_process(root: Path, lab: str, failing: bool) -> Times:
    if not (root / "solutions" / lab).exists():
        return {}
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(run_lab, (root, lab, failing))


def check_out(commit: str, folder: Path) -> None:
    command = ["git", "archive", commit, "lessons/cardkit", "source", "solutions"]
    archive = subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)


def least(runs: Sequence[Times]) -> Times:
    return {name: min(run[name] for run in runs if name in run) for name in runs[0]}


def report(lab: str, earlier: Path, repeat: int) -> None:
    turns = (earlier, False), (ROOT, False), (ROOT, True)  # in turns, as a machine's speed drifts
    runs = [[in_new_process(root, lab, fail) for root, fail in turns] for _ in range(repeat)]
    before, passing, failing = map(least, zip(*runs, strict=True))
    print(lab)
    for name, spent in passing.items():
        took = f", and took {before[name]:.1f} ms" if name in before else ""
        print(f"  {name} passes in {spent:.1f} ms{took}")
    if both := passing.keys() & before.keys():
        ratio = sum(passing[name] for name in both) / sum(before[name] for name in both)
        print(f"  {len(both)} passing cells: {ratio:.2f} times as long as before")
    slow = [f"{name} {spent:.0f}" for name, spent in failing.items() if spent > AIM]
    print(f"  {len(failing)} failing cells: median {median(failing.values()):.0f} ms", end=", ")
    print(f"slowest {max(failing.values()):.0f} ms, {len(slow)} over {AIM} ms", *slow, sep="\n    ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", metavar="LAB")
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--repeat", type=int, default=1, metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as earlier:
        if options.against:
            check_out(options.against, Path(earlier))
        for lab in options.labs or sorted(path.name for path in (ROOT / "solutions").iterdir()):
            report(lab, Path(earlier), options.repeat)


if __name__ == "__main__":
    main()
