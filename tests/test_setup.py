"""run.py, the pinned requirements, and cardlab installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cardkit.aliases import LAB_HELPERS
from cardlab.course import TEMPLATE_PARTS
from cardlab.files import contents
from cardlab.upgrading.shipped import PROGRAM

ROOT = Path(__file__).parent.parent
PROJECT = ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore", "autograder/cardlab")


def call(*words, cwd):
    done = subprocess.run([str(w) for w in words], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_project(target, *extra):
    target.mkdir()
    for part in (*PROJECT, *TEMPLATE_PARTS, *extra):
        copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy
        copy(ROOT / part, target / part)
    return target


def build_wheel(project, folder):
    call(sys.executable, "-m", "build", "--no-isolation", "-o", folder, project, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_both_packages_and_the_course_and_nothing_else(tmp_path):
    project = copy_project(tmp_path / "project")
    for clutter in ("lessons/.ipynb_checkpoints/old.ipynb", "submitted/ada/lab1_cards/a.ipynb"):
        (project / clutter).parent.mkdir(parents=True, exist_ok=True)
        (project / clutter).write_text("{}")
    wanted = {}
    for name, data in contents(project).items():
        if name.startswith(("autograder/cardlab/", "lessons/cardkit/")):
            wanted[name.partition("/")[2]] = data
        elif name.startswith((*TEMPLATE_PARTS, *PROGRAM)):
            wanted[f"cardlab/template/{name}"] = data
        if name in LAB_HELPERS:
            wanted[f"cardkit/labs/{name.rpartition('/')[2]}"] = data

    with zipfile.ZipFile(build_wheel(project, tmp_path)) as wheel:
        packed = {name: wheel.read(name) for name in wheel.namelist() if ".dist-info/" not in name}

    assert "cardlab/template/source/lab1_cards/1_card.ipynb" in packed
    assert sorted(packed) == sorted(wanted)
    assert [name for name in wanted if packed[name] != wanted[name]] == []


def test_requirements_pin_every_dependency_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = {}
    for pin in (Requirement(line) for line in lines if not line.startswith("#")):
        (exact,) = pin.specifier
        assert exact.operator == "=="
        pins[canonicalize_name(pin.name)] = exact.version
    for need in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        assert pins[canonicalize_name(need.name)] in need.specifier


class Launcher:
    """run.py in a folder of its own. Its environments are real; its installs are only noted."""

    def __init__(self, root):
        self.root, self.installs, self.online = root, 0, True
        self.site_installs = 0

    def prepare(self, site=False):
        run = {"__file__": str(self.root / "run.py"), "__name__": "run"}
        exec((ROOT / "run.py").read_text("utf-8"), run)
        run["install"] = self.install
        run["prepare"]()
        if site:
            run["prepare_site"]()

    def install(self, *words):
        if not self.online:
            sys.exit("no network")
        self.installs += "-r" in words
        self.site_installs += ".[site]" in words
        (site_packages(self.root / ".venv") / "cardlab.py").touch()


def site_packages(environment):
    return next(environment.glob("**/site-packages"))


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    def add_pip(_, context):
        (site_packages(Path(context.env_dir)) / "pip.py").touch()

    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", add_pip)
    root = tmp_path / "a checkout ♠"
    root.mkdir()
    for name in ("requirements.txt", "pyproject.toml"):
        (root / name).touch()
    launcher = Launcher(root)
    launcher.prepare()
    (root / ".venv" / "mine").touch()
    return launcher


def test_run_installs_once_and_again_when_the_requirements_change(launcher):
    launcher.prepare()
    assert launcher.installs == 1
    (launcher.root / "requirements.txt").write_text("rich==15.0.0")
    launcher.prepare()
    assert launcher.installs == 2
    assert (launcher.root / ".venv" / "mine").exists()


def test_run_adds_the_site_builder_once_and_again_after_an_upgrade(launcher):
    for site in (True, False, True):
        launcher.prepare(site)
    assert (launcher.installs, launcher.site_installs) == (1, 1)
    (launcher.root / "pyproject.toml").write_text("# newer")
    launcher.prepare(site=True)
    assert (launcher.installs, launcher.site_installs) == (2, 2)


@pytest.mark.parametrize("accident", ["failed install", "python gone", "moved"])
def test_run_remakes_a_broken_environment(launcher, accident):
    if accident == "failed install":
        (launcher.root / "requirements.txt").write_text("rich==15.0.0")
        launcher.online = False
        with pytest.raises(SystemExit):
            launcher.prepare()
        launcher.online = True
    elif accident == "python gone":
        for python in launcher.root.glob(".venv/*/python*"):
            if not python.is_dir():
                python.unlink()
    else:
        launcher.root = launcher.root.rename(launcher.root.with_name("elsewhere"))
    launcher.prepare()
    launcher.prepare()
    assert launcher.installs == 2
    assert not (launcher.root / ".venv" / "mine").exists()


@pytest.mark.full
def test_run_takes_a_new_checkout_to_the_demo_and_passes_words_on(tmp_path):
    parts = ("run.py", "requirements.txt", "release", "solutions")
    project = copy_project(tmp_path / "a checkout", *parts)
    (project / "tests").mkdir()
    (project / "tests" / "test_two.py").write_text("def test_a(): pass\ndef test_b(): 1 / 0\n")
    run = (sys.executable, project / "run.py")

    assert "lab3_blackjack" in call(*run, "demo", cwd=project)
    assert (project / "demo" / "gradebook.db").is_file()
    assert "Wrote" in call(*run, "site", "-o", tmp_path / "site", cwd=project)
    assert "1 passed" in call(*run, "test", "-k", "test_a", cwd=tmp_path)
    assert subprocess.run([*run, "test"], capture_output=True).returncode == 1
    assert call(*run, "lab", "--version", cwd=project).startswith("4.")


@pytest.mark.full
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_demo_works_when_installed_outside_the_checkout(tmp_path, route):
    project = copy_project(tmp_path / "project")
    if route == "wheel":
        source = build_wheel(project, tmp_path)
    else:
        git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "A copy"]):
            call(*git, *words, cwd=project)
        source = f"git+{project.as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    call(scripts / "pip", "install", "-c", ROOT / "requirements.txt", source, cwd=tmp_path)
    project.rename(tmp_path / "out of reach")

    printed = call(scripts / "cardlab", "demo", cwd=tmp_path)

    for lab in sorted(path.name for path in (ROOT / "source").iterdir()):
        assert f"{lab}: 30 graded" in printed
        assert (tmp_path / "demo" / "reports" / f"{lab}.html").is_file()
        sheet = (tmp_path / "demo" / "reports" / f"{lab}.csv").read_text("utf-8")
        assert "sample_01" in sheet
        assert ",100" in sheet
