"""Pack all that students need into one zip, and nothing that they must not see."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from wheel.wheelfile import WheelFile

import cardkit
from cardkit.aliases import LAB_HELPERS, lab_helpers
from cardkit.questions import SkillError
from cardkit.questions.registry import try_own_skills
from cardkit.updating import handouts
from cardkit.updating.stamps import stamped
from cardlab import files
from cardlab.authoring.leaks import find_leaks
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.publishing.build import check_built, compiled_labs
from cardlab.text import decode, titled

Files = dict[str, bytes]


def write_handout(course: Course, labs: Sequence[str], target: Path) -> list[str]:
    """Zip the lessons and these labs' releases (or all), in one folder named after the zip.

    Returns the folders in that one.
    """
    files.check_zip_name(target, "handout.zip")
    check_outside(course, target, "zip")
    contents, toolbox = course_files(course, labs), toolbox_files()
    for name in LAB_HELPERS:  # a notebook that is moved away from its labkit/ keeps this course's
        if own := contents.get(name.removeprefix("source/")):
            toolbox[f"cardkit/labs/{Path(name).name}"] = own
    extras = _read(Path(__file__).with_name("handout_files"), ".")
    extras["README.md"] = titled(decode(extras["README.md"]), course.settings.name).encode()
    refuse_leaks(course, contents | toolbox | extras, "zip")

    folders = sorted({name.partition("/")[0] for name in contents})
    for folder in folders:
        contents[f"{folder}/{handouts.LIST}"] = _list(course, folder, contents)
        # Python finds a package beside a notebook, unaided.
        contents |= {f"{folder}/{path}": data for path, data in toolbox.items()}
    wheel = toolbox_wheel(toolbox)
    extras["requirements.txt"] += "".join(f"./{name}\n" for name in wheel).encode()
    contents |= extras | wheel
    packed = files.zipped({f"{target.stem}/{name}": data for name, data in contents.items()})
    try:
        files.write(target, packed)
    except OSError as error:
        raise CardlabError(f"Cannot write {target} ({error.strerror}); try elsewhere.") from error
    return folders


def _list(course: Course, folder: str, contents: Files) -> bytes:
    """Lets `cardkit.update` tell a student's edits from ours, and an old zip from a new one."""
    own = {Path(name): data for name, data in contents.items() if name.startswith(f"{folder}/")}
    digests = {p.relative_to(folder).as_posix(): handouts.file_digest(d) for p, d in own.items()}
    home = course.root / ("" if folder == "lessons" else "release") / folder
    # A folder's time covers a file that was deleted, or put back with its old date.
    paths = [home, Path(cardkit.__file__), *(home / name for name in digests)]
    changed = max(path.stat().st_mtime for path in paths)
    return json.dumps({"time": changed, "files": digests}).encode()


def check_outside(course: Course, target: Path, what: str) -> None:
    for folder in (course.root / name for name in ("lessons", "release", "source")):
        if target.resolve().is_relative_to(folder.resolve()):
            raise CardlabError(
                f"A {what} in {folder} would be packed into the next one; put it elsewhere."
            )


def course_files(course: Course, labs: Sequence[str]) -> Files:
    """The lessons and these labs' releases (or all), which must be up to date."""
    chosen = [course.lab(name) for name in labs]
    to_check: list[str | None] = [*chosen] or [None]
    for lab in to_check:
        check_built(course, compiled_labs(course, lab))
    try:
        try_own_skills(course.root)
    except SkillError as error:
        raise CardlabError(f"Fix your skill in lessons/skills first. {error}") from error
    contents = _read(course.root / "lessons", "lessons")
    for name in (name for name in contents if name.endswith(".ipynb")):
        try:
            contents[name] = stamped(contents[name])
        except ValueError:
            raise CardlabError(f"{name} is not a notebook; fix it, or move it away.") from None
    for lab in chosen or course.labs:
        contents |= _read(course.root / "release" / lab, lab)
    return contents


def toolbox_files() -> Files:
    helpers = {f"cardkit/labs/{path.name}": path.read_bytes() for path in lab_helpers()}
    return _read(Path(cardkit.__file__).parent, "cardkit") | helpers


def refuse_leaks(course: Course, contents: Files, what: str) -> None:
    if leaks := "; ".join(find_leaks(contents, course.root / "source")):
        raise CardlabError(f"No {what} was written, since {leaks}: take that out first.")


def _read(folder: Path, under: str) -> Files:
    """The folder's files, without hidden ones and without its copy of cardkit."""
    return {
        Path(under, name).as_posix(): data
        for name, data in files.contents(folder).items()
        if not name.startswith((".", "cardkit/")) and "/." not in name
    }


def toolbox_wheel(toolbox: Files) -> Files:
    """cardkit alone, for pip. No build tool is run, since it would need the network."""
    release = cardkit.__version__
    info = f"cardkit-{release}.dist-info"
    metadata = (
        f"Metadata-Version: 2.1\nName: cardkit\nVersion: {release}\nRequires-Python: >=3.11\n"
        "Requires-Dist: ipywidgets>=8.1,<9\nRequires-Dist: pytest>=8\n"
    )
    wheel = "Wheel-Version: 1.0\nGenerator: cardlab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    contents = toolbox | {f"{info}/METADATA": metadata.encode(), f"{info}/WHEEL": wheel.encode()}
    for path in toolbox:  # pip puts these where Jupyter and IPython look for their settings
        if place := path.partition("/jupyter_files/")[2]:
            contents[f"cardkit-{release}.data/data/{place}"] = contents.pop(path)
    name = f"cardkit-{release}-py3-none-any.whl"
    with TemporaryDirectory() as folder:
        with WheelFile(Path(folder, name), "w") as archive:
            for path, data in contents.items():
                archive.writestr(files.zip_entry(path), data)
        return {name: Path(folder, name).read_bytes()}
