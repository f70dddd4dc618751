"""Finds the skills: the course's, and an instructor's own in lessons/skills/."""

import pkgutil
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from cardkit.questions import course
from cardkit.questions.model import Question
from cardkit.questions.skill import Skill, SkillError

OWN_FOLDER = Path("lessons", "skills")


def skills(root: Path | None = None) -> dict[str, Skill]:
    """All skills by id, in the order of the lessons.

    `root` is the course's folder, or the handout's. By default it is found from the notebook's.
    """
    found = dict(_built_in())
    for path in _own_files(root):
        skill = _load(path, path.read_bytes())
        if skill.id in found:
            raise SkillError(f"{path}: another skill has the id {skill.id!r}. Choose a new one.")
        found[skill.id] = skill
    return dict(sorted(found.items(), key=lambda pair: pair[1].lessons))


def try_own_skills(root: Path) -> None:
    """Raise SkillError if an instructor's skill cannot be loaded, or cannot make questions."""
    for skill in skills(root).values():
        if skill.id not in _built_in():
            skill.try_out()


def make(
    skill: str | Skill, seed: object, form: str | None = None, upto: int | None = None
) -> Question:
    """The question for this skill and seed: the same one each time, on every machine."""
    if isinstance(skill, str):
        known = _built_in() if skill in _built_in() else skills()
        if skill not in known:
            raise SkillError(f"There is no skill {skill!r}. Choose from: {', '.join(known)}.")
        skill = known[skill]
    return skill.make(seed, form, upto)


@cache
def _built_in() -> dict[str, Skill]:
    names = sorted(module.name for module in pkgutil.iter_modules(course.__path__))
    modules = [import_module(f"{course.__name__}.{name}") for name in names if name[0] != "_"]
    return {module.skill.id: module.skill for module in modules}


def _own_files(root: Path | None) -> list[Path]:
    # A notebook lies one folder down in a handout and on the site, and two in release/.
    roots = [Path(root)] if root else [Path.cwd(), *Path.cwd().parents[:2]]
    folder = next((top / OWN_FOLDER for top in roots if (top / OWN_FOLDER).is_dir()), None)
    files = sorted(folder.glob("*.py")) if folder else []
    return [path for path in files if not path.name.startswith((".", "_"))]


@cache
def _load(path: Path, source: bytes) -> Skill:
    names: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    try:
        exec(compile(source, str(path), "exec"), names)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        place = f"{path}{lines[-1] if lines else ''}"
        raise SkillError(f"{place}: {type(error).__name__}: {error}") from error
    skill = names.get("skill")
    if not isinstance(skill, Skill) or not skill.generators:
        raise SkillError(
            f"{path} needs `skill = Skill(id, title, lessons)` and a function under `@skill.asks`."
        )
    return skill
