"""Packs the hand-in, and keeps the zips that it replaces."""

import base64
import io
import itertools
import re
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from IPython.display import display

from cardkit import mode
from cardkit.checking.last_run import note_last_run
from cardkit.notebook import markup, saved
from cardkit.notebook.progress import show_standings, standings, written_answers

EARLIER = Path("earlier_hand_ins")
OUTPUT = Path("output.txt")
START_OF_ANSWER = 90  # characters
DOWNLOAD = "data:application/zip;base64,"  # a link that holds the zip works without a server too


def hand_in() -> None:
    """Check that every notebook is here and saved, then pack them into one zip."""
    if not mode.current.watched:
        return
    note_last_run()
    notebooks, problems = saved.read_lab()
    problems += [f"{n.path} has changes that are not saved." for n in notebooks if n.unsaved()]
    if problems:
        print("✗ Nothing was packed.", *problems, sep="\n    ")
        print("Save every notebook (File > Save All), then run this cell again.")
        return
    rows = standings()
    show_standings(rows)
    if not any(row.is_started for row in rows):
        print("○ not started: the saved notebooks hold no work yet, so nothing was packed.")
        return
    files = [n.path for n in notebooks] + sorted([*Path().glob(OUTPUT.name), *Path().glob("*.py")])
    target = Path(f"{Path.cwd().name}_hand_in.zip")
    done = sum(row.done for row in rows)
    try:
        replaced = _pack(target, files, done)
    except OSError as error:
        print(f"✗ {target} could not be written: {error.strerror}.")
        print("Close any program that has it open, check the disk's space, and run this again.")
        return
    print(f"✓ Packed {target}, beside this notebook. Upload that one file. It contains:")
    print(*_contents(files, notebooks), sep="\n")
    if replaced:
        print(f"The zip that it replaces is kept as {replaced}.")
    for warning in _warnings(notebooks, files, done):
        print(f"! {warning}")
    if any(row.next != "all done" for row in rows):
        print("Some work is unfinished (see above). You can still submit.")
    print("If you have typed anything since those times, save and run this cell again.")
    name = markup.text(target.name)
    address = DOWNLOAD + base64.b64encode(target.read_bytes()).decode()
    link = f'<a download="{name}" href="{address}">Download {name}</a>'
    display({"text/html": f"<b>{link}</b>", "text/plain": str(target.resolve())}, raw=True)


def _pack(target: Path, files: Sequence[Path], done: int) -> Path | None:
    """Write the zip, with the number of steps done as its comment. Returns the old zip's path."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = f"{done} done".encode()
        for path in files:
            # Remove the saved download link, or each zip would hold all of those before it.
            data = re.sub(rf"{DOWNLOAD}[\w+/=]*".encode(), b"", path.read_bytes())
            entry = zipfile.ZipInfo.from_file(path, strict_timestamps=False)
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    kept = None
    if target.exists() and target.read_bytes() != packed.getvalue():
        EARLIER.mkdir(exist_ok=True)
        names = (EARLIER / f"{target.stem}_{number}.zip" for number in itertools.count(1))
        kept = target.rename(next(name for name in names if not name.exists()))
    target.write_bytes(packed.getvalue())
    return kept


def _contents(files: Sequence[Path], notebooks: Sequence[saved.Saved]) -> Iterator[str]:
    """Each file and when it was saved, with the start of each written answer."""
    written = {notebook.path: written_answers(notebook) for notebook in notebooks}
    for path in files:
        when = time.strftime("%a %H:%M", time.localtime(path.stat().st_mtime))
        yield f"    {path}, saved {when}"
        for answer in written.get(path, ()):
            words = " ".join(answer.split())
            start = words if len(words) <= START_OF_ANSWER else f"{words[:START_OF_ANSWER]}…"
            yield f"        written answer: {f'“{start}”' if start else 'none yet'}"


def _warnings(notebooks: Sequence[saved.Saved], files: Sequence[Path], done: int) -> Iterator[str]:
    makers = [n.path for n in notebooks for cell in n.cells if ".save_run(" in cell.code]
    if makers and OUTPUT not in files:
        yield f"{OUTPUT} is missing. Run the cell in {makers[0]} that saves it, then this cell."
    earlier = []
    for path in EARLIER.glob("*.zip"):
        with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            earlier.append(
                (int(archive.comment.removesuffix(b" done")), path.stat().st_mtime, path)
            )
    if earlier and (best := max(earlier))[0] > done:
        yield (
            f"This zip has less work done than an earlier one: {done} done, but {best[0]} in "
            f"{best[2]}. Upload that one, or get your code back with cardkit.versions()."
        )
