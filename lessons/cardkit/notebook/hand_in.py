"""Packs the hand-in."""

import time
import zipfile
from pathlib import Path

from cardkit import mode
from cardkit.checking.last_run import note_last_run
from cardkit.notebook import saved
from cardkit.notebook.progress import show_standings, standings


def hand_in() -> None:
    """Check that every notebook is here and saved, then pack them into one zip."""
    if not mode.current.watched:
        return
    note_last_run()
    notebooks, problems = [], []
    for name in saved.lab_notebooks():
        try:
            notebooks.append(saved.read(name))
        except saved.Unreadable as problem:
            problems.append(str(problem))
    problems += [f"{n.path} has changes that are not saved." for n in notebooks if n.unsaved()]
    if problems:
        print("✗ Nothing was packed.", *problems, sep="\n    ")
        print("Save every notebook (File > Save All), then run this cell again.")
        return
    rows = standings()
    show_standings(rows)
    if not any(row.done or row.next.startswith("failing") or row.problem for row in rows):
        print("○ not started: the saved notebooks hold no work yet, so nothing was packed.")
        return
    files = [n.path for n in notebooks] + sorted([*Path().glob("output.txt"), *Path().glob("*.py")])
    target = Path(f"{Path.cwd().name}_hand_in.zip")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            archive.write(path)
    print(f"✓ Packed {target}, beside this notebook. Upload that one file. It holds:")
    for path in files:
        print(
            f"    {path}, saved {time.strftime('%a %H:%M', time.localtime(path.stat().st_mtime))}"
        )
    if any(row.next != "all done" for row in rows):
        print("Some work is unfinished (see above). You can hand in all the same.")
    print("If you have typed anything since those times, save and run this cell again.")
