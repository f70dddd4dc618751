"""Reads an instructor's lab through nbgrader's own release step."""

import ast
import copy
import logging
import re
import warnings
from contextlib import chdir
from typing import Any
from urllib.parse import unquote

from cardkit.code.syntax import DEFINITIONS, binds, defined, snake_case, statements
from cardkit.updating.stamps import stamp
from cardlab.authoring.interview_task import add_interview
from cardlab.authoring.sources import lab_notebooks
from cardlab.course import Course, nbgrader_config
from cardlab.errors import CardlabError, Problems
from cardlab.fingerprints import lab_fingerprint
from cardlab.model import Lab, Master, MasterCell, Role

MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
PYTHON = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def compile_lab(course: Course, name: str) -> Lab:
    """The lab as it stands in source/. Changes nothing on disk."""
    fingerprint = lab_fingerprint(course, name)
    stages = _release(course, name)
    masters = tuple(_master(name, key, list(stages), *nbs) for key, nbs in stages.items())
    problems = Problems()
    for index, master in enumerate(masters):
        known = {m.name: {n for c in m.cells for n in c.defines} for m in masters[:index]}
        for notebook, names in (load for cell in master.cells for load in cell.loads):
            if notebook not in known or not known[notebook] >= set(names):
                problems.append(
                    f"source/{name}/{master.name}.ipynb loads {', '.join(names)} from {notebook}; "
                    "name a notebook that sorts before it and has those answers."
                )
    problems.refuse()
    return Lab(name, fingerprint, masters)


def _release(course: Course, name: str) -> dict[str, list[Any]]:
    """Each notebook at three stages: as written, without solutions, and as released."""
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.nbgraderformat import SchemaTooOldError
    from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor, SaveCells

    stages: dict[str, list[Any]] = {}

    class Keep(NbGraderPreprocessor):
        def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
            stages.setdefault(resources["nbgrader"]["notebook"], []).append(copy.deepcopy(nb))
            return nb, resources

    class AddInterview(NbGraderPreprocessor):
        def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
            is_last = resources["nbgrader"]["notebook"] == lab_notebooks(course, name)[-1].stem
            if is_last and (points := course.settings.interview_points(name)):
                add_interview(nb, points)
            return nb, resources

    config = nbgrader_config(course)
    config.CourseDirectory.assignment_id = name
    config.CourseDirectory.student_id = "."
    log = logging.getLogger("cardlab.nbgrader")  # silenced as the settings were loaded
    folder = CourseDirectory(config=config, log=log)
    converter = GenerateAssignment(coursedir=folder, config=config, log=log)
    swaps = {ClearSolutions: [Keep, ClearSolutions], SaveCells: [Keep]}
    steps = [new for old in converter.preprocessors for new in swaps.get(old, [old])]
    exporter = converter.exporter_class(parent=converter, config=converter.config)
    for step in [AddInterview, *steps, Keep]:
        exporter.register_preprocessor(step)
    problems = Problems()
    for path in lab_notebooks(course, name):
        resources = {"nbgrader": {"assignment": name, "notebook": path.stem, "student": "."}}
        try:
            with chdir(course.root), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                exporter.from_filename(str(path), resources=resources)
        except Exception as error:
            cause = str(error.__context__ or error).strip().split("\n")[0].rstrip(".")
            is_old = isinstance(error, SchemaTooOldError)
            advice = f"run `nbgrader update source/{name}`" if is_old else "fix that file"
            problems.append(
                f"nbgrader cannot release source/{name}/{path.name} ({cause}); {advice}."
            )
    problems.refuse()
    return stages


def _master(
    lab: str, name: str, names: list[str], written: Any, kept: Any, released: Any
) -> Master:
    metadata = dict(released.metadata)
    # Without these, Jupyter asks a student to select a kernel.
    metadata["kernelspec"] = metadata.get("kernelspec") or PYTHON
    language = metadata["kernelspec"].get("language", "python")
    metadata["language_info"] = metadata.get("language_info") or {"name": language}
    metadata.pop("widgets", None)  # what widgets showed when the solution was run
    own = metadata["cardlab"] = dict(metadata.get("cardlab", {}))
    own.update(lab=lab, notebooks=names)
    roles = [_role(cell) for cell in kept.cells]
    tests = [cell.source for cell, role in zip(kept.cells, roles, strict=True) if role == "test"]
    tested = set(re.findall(r"\w+", "\n".join(tests)))
    cells = []
    for index, (role, cell) in enumerate(zip(roles, kept.cells, strict=True)):
        grading = cell.metadata.get("nbgrader", {})
        counts = any(grading.get(key) for key in ("grade", "solution", "locked", "task"))
        cell_name = grading.get("grade_id", "") if counts else ""
        public = released.cells[index]
        solution = MARKER.sub("", written.cells[index].source).strip("\n")
        loads = _loads(cell.source, name) if role == "given" else ()
        loaded = [n for _, some in loads for n in some]
        is_answer = grading.get("solution") and cell.cell_type == "code" and role != "practice"
        title = _title(cell.source, public.source) if role == "test" else ""
        hidden_pictures = _take_hidden_pictures(cell, public.source)
        # What the notebook's lesson teaches is no help with a docstring.
        usual_lesson = "" if "style" in cell.metadata.get("tags", ()) else own.get("lesson", "")
        cells.append(
            MasterCell(
                name=cell_name,
                role=role,
                json={"id": cell_name or f"cell-{index}", **cell},
                released=public.source,
                released_checksum=public.metadata.get("nbgrader", {}).get("checksum", ""),
                solution=solution if grading.get("solution") else "",
                title=title or cell_name,
                lesson=cell.metadata.get("cardlab", {}).get("lesson", usual_lesson),
                points=float(grading.get("points", 0)) if role in ("test", "manual") else 0,
                defines=_defines(cell_name, solution, tested) if is_answer else (),
                provides=(*sorted(defined(cell.source)), *loaded) if role == "given" else (),
                loads=loads,
                hidden_pictures=hidden_pictures,
            )
        )
    # Stamp only what students get, so that a change to a hidden test makes no new version.
    shown = [
        cell.json | {"source": cell.released, "metadata": public.metadata}
        for cell, public in zip(cells, released.cells, strict=True)
    ]
    metadata["cardlab"] = stamp(shown, own)
    return Master(name, tuple(cells), metadata)


def _take_hidden_pictures(cell: Any, released: str) -> dict[str, Any]:
    """Remove the pasted pictures that the released text does not show, as nbgrader leaves them."""
    pictures, text = cell.get("attachments", {}), f"{released} {unquote(released)}"
    shown = [n for n in pictures if re.search(rf"attachment:{re.escape(n)}(?![\w.-])", text)]
    return {name: pictures.pop(name) for name in list(pictures) if name not in shown}


def _role(cell: Any) -> Role:
    grading = cell.metadata.get("nbgrader", {})
    if grading.get("task") or (grading.get("grade") and grading.get("solution")):
        return "manual"
    if cell.cell_type != "code":
        return "text"
    if grading.get("grade"):
        return "test"
    if "practice" in cell.metadata.get("tags", []):
        return "practice"
    return "answer" if grading.get("solution") else "given"


def _calls(source: str, function: str) -> list[ast.Call]:
    nodes = (node for statement in statements(source) for node in ast.walk(statement))
    calls = (node for node in nodes if isinstance(node, ast.Call) and node.args)
    return [call for call in calls if ast.unparse(call.func).split(".")[-1] == function]


def _title(source: str, released: str) -> str:
    """A test's sentence: that of its check, or else the first comment that students see."""
    for call in _calls(source, "check"):
        if ast.unparse(call.func) == "cardkit.check" and isinstance(call.args[0], ast.Constant):
            return str(call.args[0].value)
    first = re.match(r'\s*(?:#+|""")\s*(.+?)(?:"""|$)', released, re.MULTILINE)
    return first[1].strip() if first else ""


def _loads(source: str, notebook: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    try:
        wanted = [ast.literal_eval(call.args[0]) for call in _calls(source, "load_earlier")]
        return tuple((name, tuple(names)) for some in wanted for name, names in some.items())
    except (ValueError, AttributeError, TypeError):
        raise CardlabError(
            f"{notebook}.ipynb calls load_earlier with a computed value; "
            'write it out, as in {"1_card": ["Card"]}.'
        ) from None


def _defines(name: str, solution: str, tested: set[str]) -> tuple[str, ...]:
    """What marks a cell as this answer: the name in its id, or else the names that tests use."""
    body = statements(solution)
    definitions = binds(*(node for node in body if isinstance(node, DEFINITIONS)))
    own = binds(*(node for node in body if not isinstance(node, (ast.Import, ast.ImportFrom))))
    named = {word for word in definitions if snake_case(word) == name}
    return tuple(sorted(named or (definitions & tested) or (own & tested) or definitions))
