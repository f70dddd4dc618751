"""Present a lesson as slides: JupyterLab in jupyterlab-deck's mode, set up for a projector."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat

from cardlab.errors import CardlabError

_NOTEBOOK = ".jp-Deck .jp-Notebook"
_CELL = f"{_NOTEBOOK}.jp-mod-commandMode .jp-Cell:focus"  # not a widget's button, nor an editor
_WIDGET = ":has(.cardkit-panel)"
_RUN, _NEXT = "notebook:run-cell-and-select-next", "notebook:move-cursor-down"
# jupyterlab-deck's own keys wait for a focus that JupyterLab 4.1 and later never give.
# Where two rows have the same key, the narrower selector wins.
_KEYS = [
    ("Space", _RUN, _CELL),
    ("PageDown", _RUN, _NOTEBOOK),
    ("ArrowRight", _NEXT, _CELL),
    ("ArrowLeft", "notebook:move-cursor-up", _CELL),
    ("Shift Space", "notebook:move-cursor-up", _CELL),
    ("PageUp", "notebook:move-cursor-up", _NOTEBOOK),
    # Running a widget's cell again would wipe its game.
    ("Space", _NEXT, _CELL + _WIDGET),
    ("PageDown", _NEXT, f"{_NOTEBOOK} .jp-Cell{_WIDGET}"),
    # Running the last cell, which is always a pause, would add a new one.
    *((key, _NEXT, f"{_CELL}:last-child") for key in ("Space", "PageDown", "Shift Enter")),
]


def present(root: Path, name: str, dark: bool = False, options: Sequence[str] = ()) -> int:
    """Serve a fresh copy of the lesson until JupyterLab is stopped; return its exit status."""
    copy = copy_for_lecture(root, find_lesson(root, name))
    print(f"Presenting a copy, which keeps what you type: {copy}")
    print("Space runs a cell and shows the next. Ctrl-C here ends the lecture.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            *(sys.executable, "-m", "jupyterlab", "-y", "--custom-css"),
            f"--ServerApp.root_dir={copy.parent}",
            f"--LabApp.default_url=/doc/tree/{quote(copy.name)}",
            "--LabApp.extension_manager=readonly",
            *options,
        ]
        with subprocess.Popen(command, env=os.environ | _configure(Path(scratch), dark)) as server:
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, lambda *_: server.terminate())
            return server.wait()


def find_lesson(root: Path, name: str) -> Path:
    """The lesson called `3`, `03`, `03_shuffling` or `shuffling`, or the notebook at that path."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name)
    lessons = sorted((root / "lessons").glob("*.ipynb"))
    if not lessons:
        raise CardlabError(
            f"There is no lesson in {root / 'lessons'}; run this in a course folder."
        )
    wanted = name.removesuffix(".ipynb").zfill(2)
    found = [path for path in lessons if wanted in (path.stem, *path.stem.split("_", 1))]
    if len(found) != 1:
        names = ", ".join(path.stem for path in found or lessons)
        raise CardlabError(f"{name!r} does not name one lesson; choose from {names}.")
    return found[0]


def copy_for_lecture(root: Path, lesson: Path) -> Path:
    """Copy the lesson, without the outputs that would spoil it, into a new folder in presented/."""
    try:
        notebook = nbformat.read(lesson, 4)
    except Exception as error:  # nbformat has many ways to refuse a file
        raise CardlabError(f"{lesson} is not a readable notebook; restore it.") from error
    cells = []
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None], strict=False):
        cells.append(cell)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if _ends_slide(following) and (cell.cell_type == "code" or following is None):
            # Running a cell moves on. Give it somewhere to go, so that its output can be seen.
            pause = {"slideshow": {"slide_type": "fragment"}}
            cells.append(nbformat.v4.new_markdown_cell("&nbsp;", metadata=pause))
    notebook.cells, notebook.nbformat_minor = cells, 5
    for number, cell in enumerate(cells):
        cell.setdefault("id", f"cell-{number}")

    (root / "presented").mkdir(exist_ok=True)
    (root / "presented" / ".gitignore").write_text("*\n")
    prefix = f"{datetime.now():%Y-%m-%d_%H%M}_{lesson.stem}_"
    copy = Path(tempfile.mkdtemp(prefix=prefix, dir=root / "presented")) / lesson.name
    if lesson.parent.resolve() == (root / "lessons").resolve():  # its pictures and data
        others = shutil.ignore_patterns("*.ipynb", "cardkit", ".*", "__pycache__")
        shutil.copytree(lesson.parent, copy.parent, ignore=others, dirs_exist_ok=True)
    nbformat.write(notebook, copy)
    return copy


def _ends_slide(following: Any) -> bool:
    if following is None:
        return True
    return following.metadata.get("slideshow", {}).get("slide_type") in ("slide", "subslide")


def _configure(home: Path, dark: bool) -> dict[str, str]:
    """Write throwaway settings, so that the lecturer's own JupyterLab stays as it is."""
    shortcuts = [{"keys": [key], "command": does, "selector": where} for key, does, where in _KEYS]
    settings = {
        "@deathbeds/jupyterlab-deck/plugin": {"active": True},
        "@jupyterlab/shortcuts-extension/shortcuts": {"shortcuts": shortcuts},
        "@jupyterlab/notebook-extension/tracker": {
            "windowingMode": "none",
            "scrollPastEnd": False,
            "codeCellConfig": {"lineNumbers": True},
        },
        "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
        "@jupyterlab/apputils-extension/themes": {
            "theme": "JupyterLab Dark" if dark else "JupyterLab Light"
        },
    }
    texts = {f"settings/{name}.jupyterlab-settings": json.dumps(v) for name, v in settings.items()}
    texts["config/custom/custom.css"] = files(__package__).joinpath("present.css").read_text()
    # Outside a course folder, Formgrader would only fill the terminal with complaints.
    unused = {"nbgrader.server_extensions.formgrader": False}
    server = {"ServerApp": {"jpserver_extensions": unused}}
    texts["config/jupyter_server_config.json"] = json.dumps(server)
    for name, text in texts.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    return {
        "CARDKIT_SLIDES": "1",
        "PYTHONSTARTUP": str(
            files("cardkit") / "jupyter_files/etc/ipython/startup/load-cardkit.py"
        ),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
