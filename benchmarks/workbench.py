"""How long the steps take to appear under an answer.

    python benchmarks/workbench.py [LAB ...] [--against COMMIT] [--repeat N]

It prints the processor time of running an answer cell, its checks included, in an IPython shell:
for each worked answer, and for the lab's named mistakes, which are recorded and get their players.
A mistake has two times: until its result is shown, and until all that is folded away has followed.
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
from typing import Any, ClassVar, NamedTuple

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[1]
RUNS = 5
AIM = 200  # milliseconds, for a failing cell
SETS_UP = re.compile(r"^(import|from|class|def) (?!_\()", re.MULTILINE)  # what an answer may need


class Spent(NamedTuple):
    to_result: float  # milliseconds until the steps stand there, with the first failure's cause
    in_all: float  # with what is folded away: the players, and the causes of later failures
    failed: bool  # a step failed, or the cell stopped


Times = dict[str, Spent]  # by the name of an answer or a mistake


class Screen(DisplayPublisher):
    """Notes when each output is shown. An update of one that is there already does not count."""

    shown: ClassVar[list[tuple[float, str]]] = []

    def publish(self, data: dict[str, str], *_: Any, update: bool = False, **__: Any) -> None:
        if not update:
            self.shown.append((time.process_time(), data.get("text/plain", "")))


def measure(shell: InteractiveShell, source: str, cell: str | None = None) -> Spent:
    Screen.shown.clear()
    start = time.process_time()
    with capture_output(display=False):
        shell.run_cell(source, store_history=True, cell_id=cell)
    end = time.process_time()
    shown, said = Screen.shown[-1] if Screen.shown else (end, "")
    failed = "✗" in said or said.startswith("Line ")
    return Spent(1000 * (shown - start), 1000 * (end - start), failed)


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
        shell = InteractiveShell.instance(
            config=Config(HistoryManager={"enabled": False}), display_pub_class=Screen
        )
        from cardkit.notebook import saved  # it hooks into a shell that is there already

        for notebook in map(saved.read, saved.lab_notebooks()):
            del shell.history_manager.input_hist_raw[1:]  # as in a new kernel
            for index, cell in enumerate(notebook.cells):
                if notebook.role(index) == "answer" and failing:
                    measure(shell, cell.source, cell.id)
                    for name, source in mistakes(lab, cell.name, cell.source).items():
                        if (spent := measure(shell, source, cell.id)).failed:
                            found[name] = spent
                    measure(shell, cell.source, cell.id)
                elif notebook.role(index) == "answer":
                    times = [measure(shell, cell.source, cell.id) for _ in range(RUNS)]
                    found[cell.name] = sorted(times)[RUNS // 2]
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
    old, new, failing = map(least, zip(*runs, strict=True))
    before, passing = ({name: t.in_all for name, t in times.items()} for times in (old, new))
    print(lab)
    for name, spent in passing.items():
        took = f", and took {before[name]:.1f} ms" if name in before else ""
        print(f"  {name} passes in {spent:.1f} ms{took}")
    if both := passing.keys() & before.keys():
        ratio = sum(passing[name] for name in both) / sum(before[name] for name in both)
        print(f"  {len(both)} passing cells: {ratio:.2f} times as long as before")
    to_result, in_all, _ = zip(*failing.values(), strict=True)
    slow = [f"{name} {t.to_result:.0f}" for name, t in failing.items() if t.to_result > AIM]
    print(f"  {len(failing)} failing cells")
    for label, times in ("in all", in_all), ("to the result", to_result):
        print(f"    {label}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"    {len(slow)} results take over {AIM} ms", *slow, sep="\n      ")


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
