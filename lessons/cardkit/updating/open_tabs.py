"""Keeps an update from being undone by a tab that still holds the old notebook.

Jupyter lets such a tab save over the file. So each folder keeps its new notebooks, and a kernel
merges again as soon as it finds an old version on disk.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from IPython.core.getipython import get_ipython

from cardkit import mode
from cardkit.json_files import read_dict
from cardkit.updating import merge, stamps
from cardkit.updating.merge import Json
from cardkit.updating.work import updated

# By file name: {"new": the notebook, "replaced": the versions that it has replaced}.
NEWEST = Path(".ipynb_checkpoints", "cardkit-update.json")
PAUSE = 0.3  # seconds between two looks: less than it takes to save and then reload
RELOAD = "choose File ▸ Reload Notebook from Disk"
REMINDER = (
    "! The notebooks here have been updated, and your work is kept. If a tab still shows the old\n"
    f"  text, save it (choose Overwrite), and then {RELOAD}."
)

_looked_at: dict[Path, int] = {}
_watched: set[Path] = set()
_busy = threading.Lock()


def write(path: Path, data: bytes) -> None:
    """Replace the file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remember(folder: Path, name: str, new: Json, replaced: str) -> None:
    newest = read_dict(folder / NEWEST)
    versions = {*newest.get(name, {}).get("replaced", []), replaced} - {stamps.version(new)}
    newest[name] = {"new": new, "replaced": sorted(versions)}
    write(folder / NEWEST, json.dumps(newest).encode())


def redo(folder: Path) -> None:
    """Update again whatever has been saved here in a version that was replaced."""
    with _busy:
        for path in folder.glob("*.ipynb") if (folder / NEWEST).exists() else ():
            with suppress(OSError, ValueError, KeyError):  # Jupyter may be writing it just now
                saved = path.stat().st_mtime_ns
                if _looked_at.get(path) != saved:
                    _redo(path)
                    _looked_at[path] = saved


def _redo(path: Path) -> None:
    data, newest = path.read_bytes(), read_dict(path.parent / NEWEST).get(path.name)
    if newest and stamps.version(mine := merge.load(data)) in newest["replaced"]:
        again = merge.dump(updated(mine, newest["new"]).notebook)
        write(path.parent / NEWEST.with_name(f"{path.name}.before-update"), data)
        if path.read_bytes() == data:
            write(path, again)
            (path.parent / NEWEST).touch()  # which tells every kernel here


def watch(folder: Path) -> None:
    """Keep calling `redo` on this folder until the kernel stops, even while no cell runs."""

    def keep_looking() -> None:
        while True:
            time.sleep(PAUSE)
            with suppress(OSError):  # the folder may be gone
                redo(folder)

    shell = get_ipython()
    if shell and folder not in _watched and sys.platform != "emscripten":
        _watched.add(folder)
        threading.Thread(target=keep_looking, daemon=True).start()
        shell.events.register("pre_run_cell", _before_cell(folder))


def _before_cell(folder: Path) -> Callable[[object], None]:
    told = time.time()

    def look(info: object) -> None:
        nonlocal told
        with suppress(OSError):
            if mode.current.watched and Path.cwd() == folder:
                redo(folder)
                if (folder / NEWEST).stat().st_mtime > told:
                    told = time.time()
                    print(REMINDER)

    return look


def install() -> None:
    with suppress(OSError):
        if NEWEST.exists():
            watch(Path.cwd())
