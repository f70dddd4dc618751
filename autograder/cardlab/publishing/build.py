"""Checks each lab against its solution, then writes release/ and solutions/."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from pydantic import TypeAdapter

from cardlab import files
from cardlab.authoring import lesson_links
from cardlab.authoring.leaks import find_leaks, find_markers
from cardlab.authoring.masters import compile_lab
from cardlab.authoring.notebooks import filled_in, solution
from cardlab.authoring.program import program
from cardlab.authoring.sources import released_files
from cardlab.course import Course
from cardlab.errors import CardlabError, Problems
from cardlab.gradebook.assignments import store_lab
from cardlab.gradebook.db import open_gradebook, stored_lab
from cardlab.grading.prove import verify
from cardlab.model import Lab

Digests = dict[str, str]  # by file name
# What build wrote in each folder, and so may remove. It goes into git with those folders, so that
# a clone or a pull is not mistaken for an edit.
WRITTEN = ".cardlab-built.json"
LIST = TypeAdapter(dict[str, Digests])
_DELIMITERS = (
    "ClearSolutions.begin_solution_delimeter",
    "ClearHiddenTests.begin_test_delimeter",
    "ClearMarkScheme.begin_mark_scheme_delimeter",
)


def compiled_labs(course: Course, name: str | None, prove: bool = False) -> list[Lab]:
    """One lab, or all. With `prove`, an error also lists the failures of those that can be read."""
    names = [course.lab(name)] if name else course.labs
    if not names:
        raise CardlabError("source/ holds no lab; put a lab's notebooks in source/<lab>/.")
    labs, problems = [], Problems()
    for name in names:
        with problems.noted():
            labs.append(compile_lab(course, name))
    if problems and prove:
        with problems.noted():
            check_sound(course, labs)
    problems.refuse()
    return labs


def check_built(course: Course, labs: list[Lab]) -> None:
    """Refuse if release/ or solutions/ is out of date."""
    written = _written(course)
    stale = [
        folder
        for lab in labs
        for folder, made in generated(course, lab).items()
        if _changes(course, folder, made, written.get(folder, {}))
    ]
    if stale:
        raise CardlabError(f"Out of date: {', '.join(stale)}; run `cardlab build`.")


def check_sound(course: Course, labs: list[Lab], strict: bool = False) -> list[str]:
    """Refuse a lab that leaks or fails its tests. Returns warnings; `strict` refuses those too."""
    warnings, problems = lesson_links.in_labs(course.root, labs), Problems()
    for lab in labs:
        with problems.noted():
            warnings += _leaks(course, lab)
        with problems.noted():
            warnings += verify(course, lab, untouched=True)
    if warnings and strict:
        problems.append("\n".join([*warnings, "Fix that, or leave out --strict."]))
    elif problems:
        problems += [f"Warning: {warning}" for warning in warnings]
    problems.refuse()
    return warnings


def _leaks(course: Course, lab: Lab) -> list[str]:
    """Refuse solution markers in the lab's other files. Copied text may be meant, so only warn."""
    folder, extras = f"source/{lab.name}", released_files(course, lab.name)
    withhold = f"Take that out, or add the file to hidden_files under [labs.{lab.name}]"
    beside = {f"{folder}/{name}": data for name, data in extras.items()}
    if marked := "; ".join(find_markers(beside, [course.option(n, "") for n in _DELIMITERS])):
        raise CardlabError(
            f"Nothing was built, since {marked}. Regions are removed only from notebooks, so "
            f"students would get all of it. {withhold} in course.toml."
        )
    released = {f"release/{lab.name}/{name}": data for name, data in filled_in(lab, {}).items()}
    copies = find_leaks(beside | released, course.root / "source")
    warnings = [f"{leak}, and students get it." for leak in copies]
    cells = [cell for master in lab.masters for cell in master.cells]
    public, private = (
        unquote("\n".join(cell.released for cell in cells)),
        unquote("\n".join(cell.solution + cell.source for cell in cells if cell.role == "manual")),
    )
    return warnings + [
        f"Students get {folder}/{name}, which only a model answer shows. {withhold}."
        for name in extras
        if re.search(rf"(\]\(|src=.)(\./)?{re.escape(name)}", private) and name not in public
    ]


def build_labs(course: Course, labs: list[Lab], strict: bool = False) -> list[str]:
    """Nothing is written unless every lab passes `check_sound`. Returns warnings."""
    warnings = check_sound(course, labs, strict)
    made = [generated(course, lab) for lab in labs]
    with open_gradebook(course) as db:
        for lab, folders in zip(labs, made, strict=True):
            last = stored_lab(db, lab.name)[0]
            # An older build left no list of what it wrote, so work that out from the stored lab.
            written = _digests(generated(course, last) if last else {}) | _written(course)
            for folder, own in folders.items():
                warnings += _write(course, folder, own, written.get(folder, {}))
            record = json.dumps(written | _digests(folders), indent=1, sort_keys=True)
            files.write(course.root / WRITTEN, f"{record}\n")
            store_lab(db, course, lab)
    return warnings


def generated(course: Course, lab: Lab) -> dict[str, dict[str, bytes]]:
    extras = released_files(course, lab.name)
    module, text = program(lab)
    solved = filled_in(lab, solution(lab))
    return {
        f"release/{lab.name}": extras | filled_in(lab, {}),
        f"solutions/{lab.name}": {module: text.encode()} | extras | solved,
    }


def _write(course: Course, folder: str, made: dict[str, bytes], written: Digests) -> list[str]:
    """A file that has to go is first copied to backups/, unless it is as build wrote it."""
    warnings = []
    changes = _changes(course, folder, made, written)
    shelf = Path("backups", files.dated_name(), folder)
    for name, data in changes.items():
        if data is not None and _digest(data) != written.get(name):
            files.write(course.root / shelf / name, data)
            why = "has changed since the last build" if name in written else "was in the way"
            warnings.append(f"{folder}/{name} {why}, so it is now in {shelf}.")
    files.write_folder(course.root / folder, made, changes)
    if folder.startswith("release/"):
        others = [name for name in files.listing(course.root / folder) if name not in made]
        warnings += [f"{folder}/{n} is not from source/; students get it too." for n in others]
    return warnings


def _changes(
    course: Course, folder: str, made: dict[str, bytes], written: Digests
) -> dict[str, bytes | None]:
    """The files that build would write or remove, and what each holds now."""
    found = files.contents(course.root / folder)
    changes = {
        name: found.get(name)
        for name, data in made.items()
        if name not in found or _digest(found[name]) != _digest(data)
    }
    step, lab = folder.split("/")
    for name in found.keys() - made.keys():
        # A file of source/ that is withheld must not stay in an earlier release.
        withheld = step == "release" and (course.root / "source" / lab / name).exists()
        if name in written or withheld:
            changes[name] = found[name]
    return changes


def _written(course: Course) -> dict[str, Digests]:
    with suppress(FileNotFoundError, ValueError):
        return LIST.validate_json((course.root / WRITTEN).read_bytes())
    return {}


def _digests(folders: dict[str, dict[str, bytes]]) -> dict[str, Digests]:
    return {folder: {n: _digest(d) for n, d in own.items()} for folder, own in folders.items()}


def _digest(data: bytes) -> str:
    """Line endings do not count, since git may change them."""
    return files.digest([data.replace(b"\r\n", b"\n")])
