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
from urllib.parse import quote

import nbformat

from cardlab.authoring.notebooks import read_notebook
from cardlab.errors import CardlabError
from cardlab.files import listing, write
from cardlab.publishing.lecture_copy import lecture_cells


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
            f"--LabApp.extra_labextensions_path={Path(scratch, 'extensions')}",
            *options,
        ]
        with subprocess.Popen(command, env=os.environ | _configure(Path(scratch), dark)) as server:
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, lambda *_: server.terminate())
            return server.wait()


def find_lesson(root: Path, name: str) -> Path:
    """The lesson called `3`, `03`, `03_shuffling` or `shuffling`, or the notebook at that path."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return _without_hidden_tests(root, Path(name))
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


def _without_hidden_tests(root: Path, path: Path) -> Path:
    """A lab's master is shown as it is in solutions/."""
    if path.resolve().parent.parent != (root / "source").resolve():
        return path
    if not (solved := root / "solutions" / path.resolve().parent.name / path.name).is_file():
        raise CardlabError(f"{path} would show its hidden tests; run `cardlab build` first.")
    return solved


def copy_for_lecture(root: Path, lesson: Path) -> Path:
    """Copy the lesson, without the outputs that would spoil it, into a new folder in presented/."""
    notebook = read_notebook(lesson)
    notebook.cells, notebook.nbformat_minor = lecture_cells(notebook.cells), 5

    (root / "presented").mkdir(exist_ok=True)
    (root / "presented" / ".gitignore").write_text("*\n")
    prefix = f"{datetime.now():%Y-%m-%d_%H%M}_{lesson.stem}_"
    copy = Path(tempfile.mkdtemp(prefix=prefix, dir=root / "presented")) / lesson.name
    if lesson.parent.resolve() == (root / "lessons").resolve():  # its pictures and data
        others = shutil.ignore_patterns("*.ipynb", "cardkit", ".*", "__pycache__")
        shutil.copytree(lesson.parent, copy.parent, ignore=others, dirs_exist_ok=True)
    elif notebook.metadata.get("cardlab", {}).get("lab"):  # its earlier notebooks, and its data
        names = {f"{name}.ipynb" for name in notebook.metadata.cardlab.get("notebooks", [])}
        master = root / "source" / notebook.metadata.cardlab.lab
        for name in names.union(listing(master)):
            if (lesson.parent / name).is_file():
                write(copy.parent / name, (lesson.parent / name).read_bytes())
    nbformat.write(notebook, copy)
    return copy


def _configure(home: Path, dark: bool) -> dict[str, str]:
    """Write throwaway settings, so that the lecturer's own JupyterLab stays as it is."""
    settings = {
        "@deathbeds/jupyterlab-deck/plugin": {"active": True},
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
    script = files(__package__).joinpath("present.js").read_text("utf-8")
    texts["extensions/cardlab-slides/static/slides.js"] = f"{{{script}}}"  # its names stay its own
    built = {"_build": {"load": "static/slides.js", "extension": "./extension"}}
    package = {"name": "cardlab-slides", "version": "1.0.0", "jupyterlab": built}
    texts["extensions/cardlab-slides/package.json"] = json.dumps(package)
    # Outside a course folder, Formgrader would only fill the terminal with complaints.
    unused = {"nbgrader.server_extensions.formgrader": False}
    server = {"ServerApp": {"jpserver_extensions": unused}}
    texts["config/jupyter_server_config.json"] = json.dumps(server)
    for name, text in texts.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")
    return {
        "CARDKIT_SLIDES": "1",
        "PYTHONSTARTUP": str(
            files("cardkit") / "jupyter_files/etc/ipython/startup/load-cardkit.py"
        ),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
