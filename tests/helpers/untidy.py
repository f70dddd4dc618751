"""Hand-ins of the real labs, changed as students change them, and graded."""

import json
from functools import cache

from cardlab.audit.specimens import read_specimens
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.grading.read import from_files
from cardlab.model import Lateness, Mark, Standing
from courses import ROOT, real_lab

LAB1, LAB2, LAB3, LAB4 = "lab1_cards", "lab2_trump", "lab3_blackjack", "lab4_poker"


def new_cell(source, kind="code"):
    run = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": {}} | run


class Sample:
    """The worked solution as a hand-in. Cells are named by grade_id; changes can be chained."""

    def __init__(self, lab):
        self.lab = real_lab(lab) if isinstance(lab, str) else lab
        files = filled_in(self.lab, solution(self.lab))
        self.files = {name: json.loads(data) for name, data in files.items()}

    def _find(self, name):
        for notebook in self.files.values():
            for cell in notebook["cells"] if isinstance(notebook, dict) else ():
                if cell["metadata"].get("nbgrader", {}).get("grade_id") == name:
                    return notebook["cells"], cell
        raise KeyError(name)

    def cell(self, name):
        return self._find(name)[1]

    def cells(self, name):
        """All cells of the notebook that holds this one."""
        return self._find(name)[0]

    def source(self, name):
        return "".join(self.cell(name)["source"])

    def set(self, name, source):
        self.cell(name)["source"] = source
        return self

    def swap(self, name, old, new):
        assert old in self.source(name), old
        return self.set(name, self.source(name).replace(old, new, 1))

    def add(self, name, source, where="below", kind="code"):
        """A new cell "above" or "below" this one, "before hidden" tests, or at the "bottom"."""
        cells, cell = self._find(name)
        hidden = (i for i, c in enumerate(cells) if "".join(c["source"]).startswith("# Hidden"))
        places = {"above": cells.index(cell), "below": cells.index(cell) + 1, "bottom": len(cells)}
        cells.insert(places[where] if where in places else next(hidden), new_cell(source, kind))
        return self

    def with_file(self, name, content):
        self.files[name] = content
        return self

    def saved(self):
        return {
            name: file if isinstance(file, bytes) else json.dumps(file, ensure_ascii=False).encode()
            for name, file in self.files.items()
        }

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in self.saved().items():
            (folder / name).write_bytes(data)
        return folder

    def hand_in(self):
        return from_files(self.saved())


def standing_of(lab, result):
    """As if it were recorded, and nothing marked by hand."""
    marks = {(n.name, v.name): Mark(v.score) for n in result.notebooks for v in n.verdicts}
    return Standing(result.student, result.student, result, marks, lab.points, Lateness(), (), 0)


def doubts(result):
    return " ".join(doubt for notebook in result.notebooks for doubt in notebook.doubts)


def notes(result):
    return " ".join(note for notebook in result.notebooks for note in notebook.notes)


def failures(result):
    return [v.failure for notebook in result.notebooks for v in notebook.verdicts if v.failure]


@cache
def specimens(lab):
    return read_specimens(ROOT, real_lab(lab))


def styled(lab, style):
    """One of the lab's right answers."""
    sample = Sample(lab)
    for cell, source in specimens(lab).right[style].items():
        sample.set(cell, source)
    return sample
