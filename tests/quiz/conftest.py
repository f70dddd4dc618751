from pathlib import Path

import pytest


@pytest.fixture
def root(tmp_path, monkeypatch):
    """The least that is a course, as the working folder."""
    (tmp_path / "course.toml").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def quiz(root, cardlab):
    """Writes a quiz in the format that its name suggests, and returns its bytes."""
    formats = {".xml": "moodle", ".zip": "qti", ".html": "paper", ".json": "json"}

    def write(name, *options):
        done = cardlab("quiz", "-o", name, "--format", formats[Path(name).suffix], *options)
        assert done.exit_code == 0, done.output
        write.said = done.output
        return Path(name).read_bytes()

    return write


@pytest.fixture
def own_skill(root):
    """Adds the skill `own`, for lesson 8, whose one generator returns this expression."""

    def add(form, expression):
        (root / "lessons" / "skills").mkdir(parents=True, exist_ok=True)
        (root / "lessons" / "skills" / "own.py").write_text(
            "from cardkit.questions import *\n"
            "skill = Skill('own', 'In/out & <b>', [8])\n"
            f"@skill.asks({form!r})\n"
            f"def ask(dice):\n    n = dice.randint(3, 5)\n    return {expression}\n"
        )

    return add
