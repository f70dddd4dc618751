#!/usr/bin/env python3
"""Runs cardlab from a checkout, with nothing installed but Python 3.11 or later.

  python3 run.py demo            grade a sample class
  python3 run.py lab [...]       open JupyterLab
  python3 run.py site -o DIR     write the course as a site that runs in a browser
  python3 run.py test [--full]   run the tests; further words go to pytest
  python3 run.py WORDS           any other cardlab command; --help lists them

The first run installs requirements.txt into .venv. To start afresh, delete that folder.
"""

import compileall
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"  # where and what; "unfinished" during an install
WITH_SITE = " and the site builder"


def works(code: str) -> bool:
    try:
        return subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def prepare() -> None:
    """Make .venv, bring it up to date, or remake it if it is broken or has moved."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    here = f"{ROOT.as_uri()}\n"
    wanted = here + hashlib.sha256(lists).hexdigest()
    found = STAMP.read_text() if STAMP.is_file() else here
    if found.removesuffix(WITH_SITE) == wanted and works("import cardlab"):
        return
    print(f"Installing into {VENV}. This takes a minute or two, once.", file=sys.stderr)
    if not found.startswith(here) or not works("import pip, tomllib"):
        try:
            venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            cure = "check that you may write there; Debian and Ubuntu also need python3-venv"
            sys.exit(f"Could not make {VENV} ({error}); {cure}.")
    STAMP.write_text("unfinished")
    install("-r", "requirements.txt")
    install("--no-deps", "--no-build-isolation", "--editable", ".")
    for package in ("autograder/cardlab", "lessons/cardkit"):  # as pip does, for a quick start
        compileall.compile_dir(ROOT / package, quiet=2)
    STAMP.write_text(wanted)


def prepare_site() -> None:
    """Add the site builder, which few need. A new stamp from `prepare` has it installed again."""
    if not STAMP.read_text().endswith(WITH_SITE):
        print(f"Installing the site builder into {VENV}, once.", file=sys.stderr)
        install("-c", "requirements.txt", "--no-build-isolation", "--editable", ".[site]")
        STAMP.write_text(STAMP.read_text() + WITH_SITE)


def install(*words: str) -> None:
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*pip, *words], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The install failed, as pip says above; check the network, then run this again.")


# Annotations are quoted so that an old Python gets as far as being told that it is too old.
def command(words: "list[str]") -> "list[str]":
    if words[0] == "test":
        # A file's tests share browsers and graded classes, so each file stays in one process.
        return ["pytest", "-n", "2", "--dist", "loadfile", "--no-loadscope-reorder", *words[1:]]
    if words[0] == "lab":
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as in most containers
        return ["jupyterlab", *(["--allow-root"] if as_root else []), *words[1:]]
    return ["cardlab", *words]


def main(words: "list[str]") -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This is Python {sys.version.split()[0]}; run this with Python 3.11 or later.")
    if not words:
        print(__doc__)
        return
    try:
        prepare()
        if words[0] in ("site", "test"):
            prepare_site()
        if words[0] == "lab":  # line numbers, and cardkit in every kernel of the course
            shutil.copytree(ROOT / "lessons/cardkit/jupyter_files", VENV, dirs_exist_ok=True)
    except KeyboardInterrupt:
        sys.exit("\nStopped; the next run starts the install again.")
    if words[0] == "test":
        os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    os.environ["CARDLAB_RUN_PY"] = str(ROOT / "run.py")  # for the commands that the demo suggests
    # -P: a file in the current folder, such as a student's random.py, is never imported.
    line = [str(PYTHON), "-P", "-m", *command(words)]
    if os.name == "nt":  # its exec would hand the terminal back at once
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(line))
    os.execv(PYTHON, line)


if __name__ == "__main__":
    main(sys.argv[1:])
