"""Write the site: plain pages at the top, and JupyterLite in jupyter/."""

import json
from collections.abc import Sequence
from pathlib import Path

from cardkit.updating import stamps
from cardlab import files
from cardlab.course import Course
from cardlab.errors import CardlabError
from cardlab.publishing import handout
from cardlab.publishing.site import lite
from cardlab.publishing.site.pages import plain_pages
from cardlab.text import decode

OURS = {"index.html", "read", "jupyter"}
THE_HOSTS = {"CNAME", "README.md", "LICENSE"}  # these and hidden files, such as .git, may stay


def write_site(course: Course, labs: Sequence[str], target: Path) -> None:
    """Publish the lessons and these labs' releases (or all) in a new folder, or an earlier site."""
    lite.check_installed()
    handout.check_outside(course, target, "site")
    _check_target(target)
    contents, toolbox = handout.course_files(course, labs), handout.toolbox_files()
    own = course.root / "site.md"
    welcome = (own if own.is_file() else Path(__file__).with_name("site.md")).read_bytes()
    handout.refuse_leaks(course, contents | toolbox | {own.name: welcome}, "site")

    front, lessons = plain_pages(decode(welcome), contents, course.settings.name)
    notebooks = (name for name in contents if name.endswith(".ipynb"))
    versions = {name: stamps.version_in(contents[name]) for name in notebooks}
    contents["practice.ipynb"] = Path(__file__).with_name("practice.ipynb").read_bytes()
    jupyter = lite.build(contents, handout.toolbox_wheel(toolbox))
    jupyter["course/versions.json"] = json.dumps(versions).encode()  # for updates.js
    files.write(target / ".nojekyll", "")  # or GitHub Pages drops names that start with _
    files.write_folder(target / "jupyter", jupyter)
    files.write_folder(target / "read", lessons)
    files.write(target / "index.html", front)


def _check_target(target: Path) -> None:
    """All that lies in the folder gets published, and what has our names gets replaced."""
    if not target.exists():
        return
    if not target.is_dir():
        raise CardlabError(f"{target} is a file; name a new or empty folder.")
    was_site = (target / ".nojekyll").is_file() and (target / "jupyter").is_dir()
    allowed = THE_HOSTS | OURS if was_site else THE_HOSTS
    for path in sorted(target.iterdir()):
        if path.name not in allowed and not path.name.startswith("."):
            raise CardlabError(
                f"{target} holds {path.name}, which is no part of the site; "
                "name a new or empty folder, or move that away."
            )
