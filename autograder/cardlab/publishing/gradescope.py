"""Packs one lab and the grader into an autograder for Gradescope."""

import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import TypeAdapter

from cardlab import files
from cardlab.authoring.masters import compile_lab
from cardlab.authoring.sources import lab_files
from cardlab.course import PACKAGE, Course, check_private
from cardlab.errors import CardlabError
from cardlab.gradescope_runner import Bundle
from cardlab.model import Lab
from cardlab.publishing.handout import toolbox_files

NOT_FOR_GRADING = ("jupyterlab", "nbgrader")


def write_autograder(course: Course, name: str, target: Path, extra: Sequence[str] = ()) -> Lab:
    """Write the zip. `extra` names further libraries that the lab needs."""
    files.check_zip_name(target, "autograder.zip")
    check_private(course, target)
    requirements = "".join(f"{line}\n" for line in _requirements(extra))
    lab = compile_lab(course, name)
    # Due dates stay behind: Gradescope has its own, and extensions name students.
    settings = course.settings.for_lab(name).model_copy(update={"labs": {}})
    bundle = Bundle(lab, settings, dict(lab_files(course, name)))
    bundle.prove(course.root)

    scripts = files.contents(Path(__file__).with_name("gradescope_files"))
    contents = {path: data.replace(b"\r\n", b"\n") for path, data in scripts.items()}
    contents["lab.json"] = TypeAdapter(Bundle).dump_json(bundle)
    contents["requirements.txt"] = requirements.encode()
    contents["python-version"] = "{}.{}\n".format(*sys.version_info).encode()
    contents |= {f"packages/{path}": data for path, data in toolbox_files().items()}
    for path, data in files.contents(PACKAGE).items():
        if not path.startswith("template/"):  # an installed cardlab's copy of the course
            contents[f"packages/cardlab/{path}"] = data

    files.write(target, files.zipped(contents, programs=scripts))
    return lab


def _requirements(extra: Sequence[str]) -> Iterator[str]:
    """What grading needs, in the versions that grade here."""
    ours = [
        line
        for line in metadata.requires("cardlab") or ()
        if "extra ==" not in line and not line.startswith(NOT_FOR_GRADING)
    ]
    for line in (*ours, *extra):
        try:
            wanted = Requirement(line)
        except InvalidRequirement:
            raise CardlabError(f"{line!r} does not name a library; try --with numpy.") from None
        yield str(wanted)
        for installed in metadata.distributions(name=wanted.name):
            if not wanted.url and wanted.specifier.contains(installed.version, prereleases=True):
                yield f"{wanted.name}=={installed.version.split('+')[0]}"
            break
