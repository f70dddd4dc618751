"""Proves each lab, then writes release/ and solutions/."""

from cardlab import files
from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.authoring.program import program
from cardlab.course import Course, lab_files
from cardlab.errors import CardlabError
from cardlab.gradebook.assignments import store_lab
from cardlab.gradebook.db import open_gradebook
from cardlab.grading.prove import verify
from cardlab.model import Lab


def compiled_labs(course: Course, name: str | None) -> list[Lab]:
    """One lab, or all."""
    names = [course.lab(name)] if name else course.labs
    if not names:
        raise CardlabError("source/ holds no lab; put a lab's notebooks in source/<lab>/.")
    return [compile_lab(course, name) for name in names]


def check_built(course: Course, labs: list[Lab]) -> None:
    """Refuse if release/ or solutions/ is out of date."""
    stale = [
        folder
        for lab in labs
        for folder, made in generated(course, lab).items()
        if _differs(files.contents(course.root / folder), made)
    ]
    if stale:
        raise CardlabError(f"Out of date: {', '.join(stale)}; run `cardlab build`.")


def build_labs(course: Course, labs: list[Lab]) -> None:
    """Nothing is written unless every one of the labs is sound."""
    for lab in labs:
        verify(course, lab, untouched=True)
    with open_gradebook(course) as db:
        for lab in labs:
            for folder, made in generated(course, lab).items():
                files.write_folder(course.root / folder, made)
            store_lab(db, course, lab)


def generated(course: Course, lab: Lab) -> dict[str, dict[str, bytes]]:
    extras = lab_files(course, lab.name)
    module, text = program(lab)
    solved = filled_in(lab, solution(lab))
    return {
        f"release/{lab.name}": extras | filled_in(lab, {}),
        f"solutions/{lab.name}": {module: text.encode()} | extras | solved,
    }


def _differs(found: dict[str, bytes], made: dict[str, bytes]) -> bool:
    """Line endings do not count, since git may change them."""
    first, second = ({n: d.replace(b"\r\n", b"\n") for n, d in f.items()} for f in (found, made))
    return first != second
