"""A student at a released lab, in an IPython shell of this process."""

import atexit
import json
import shutil
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from cardkit import labs
from cardkit.notebook import workbench
from courses import ROOT, edit


def cells_of(path):
    cells = json.loads(path.read_bytes())["cells"]
    return {cell["id"]: "".join(cell["source"]) for cell in cells}


def worked(lab, answer):
    """The solution's cell with this id."""
    notebooks = map(cells_of, sorted((ROOT / "solutions" / lab).glob("*.ipynb")))
    return next(cells[answer] for cells in notebooks if answer in cells)


def release(lab, folder, solved=()):
    """Copy the released lab, with the solution in the notebooks whose names start like `solved`."""
    shutil.copytree(ROOT / "release" / lab, folder, dirs_exist_ok=True)
    for path in (ROOT / "solutions" / lab).glob("*.ipynb"):
        if path.name.startswith(tuple(solved)):
            shutil.copy(path, folder)
    return folder


class Desk:
    def __init__(self, shell, folder):
        self.shell, self.folder = shell, folder

    def open(self, lab, notebook, solved=()):
        """Run the notebook's first code cell."""
        self.path = release(lab, self.folder, solved) / f"{notebook}.ipynb"
        cells = json.loads(self.path.read_bytes())["cells"]
        self.run(next("".join(c["source"]) for c in cells if c["cell_type"] == "code"))

    def run(self, source, cell_id=None, kind="text/plain"):
        """What the cell printed, and then what it displayed of this kind."""
        with capture_output() as self.shown:
            self.shell.run_cell(source, store_history=True, cell_id=cell_id)
        assert "Error in callback" not in self.shown.stdout, self.shown.stdout
        return self.shown.stdout + "\n".join(output.get(kind, "") for output in self.outputs)

    @property
    def outputs(self):
        """What the last cell displayed, with each output as it was last updated."""
        shown = self.shown.outputs
        return list({(o.transient or {}).get("display_id", o): o.data for o in shown}.values())

    def save(self, cell_id, source, notebook=None):
        path = self.folder / f"{notebook}.ipynb" if notebook else self.path
        edit(path, lambda cells: next(c for c in cells if c["id"] == cell_id).update(source=source))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    (folder := tmp_path / "my lab").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(labs, "__path__", [str(folder / "labkit"), *labs.__path__[1:]])
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    workbench.install()
    yield Desk(shell, folder)
    InteractiveShell.clear_instance()
    atexit.unregister(shell.atexit_operations)  # a full garbage collection for every test
