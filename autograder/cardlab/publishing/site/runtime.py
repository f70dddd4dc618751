"""Fetch the files that runtime.toml pins, once, into a cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from cardlab import files
from cardlab.errors import CardlabError
from cardlab.publishing.handout import Files
from cardlab.terminal import say

PINS = tomllib.loads(Path(__file__).with_name("runtime.toml").read_text("utf-8"))
VERSION = PINS["pyodide_version"]
RELEASE = f"https://github.com/pyodide/pyodide/releases/download/{VERSION}"
SECONDS = 600

# Given the names that are missing and a scratch folder, yields (name, data).
Fetch = Callable[[list[str], Path], Iterator[tuple[str, bytes]]]


def cache() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("CARDLAB_CACHE") or user_cache_path("cardlab"), f"site-{VERSION}")


def wheels() -> Files:
    return _cached(PINS["wheels"], _from_pypi, "Python's packages for the browser, with pip")


def pyodide() -> Files:
    route = "with npm" if shutil.which("npm") else f"from {RELEASE}, as there is no npm here"
    return _cached(PINS["pyodide"], _from_npm_or_release, f"Pyodide {VERSION}, {route}")


def _cached(pins: Mapping[str, str], fetch: Fetch, what: str) -> Files:
    """The pinned files. One that is damaged in the cache is fetched again."""
    folder = cache()

    def missing() -> list[str]:
        return [name for name, digest in pins.items() if _digest(folder / name) != digest]

    if names := missing():
        say(f"Fetching {what}, into {folder}.")
        try:
            with TemporaryDirectory() as scratch:
                for name, data in fetch(names, Path(scratch)):
                    files.write(folder / name, data)
        except (OSError, EOFError, tarfile.TarError, subprocess.SubprocessError) as error:
            said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
            raise CardlabError(
                f"{said or error}\nCould not fetch {what}. {folder} lacks {', '.join(names)}. "
                "Check the network and run this again, or copy that folder from a computer "
                "that has built the site."
            ) from error
    if names := missing():
        raise CardlabError(
            f"What was fetched as {', '.join(names)} does not have the pinned checksum, so no "
            "site was written. Run this again; if it stays so, try another network or mirror."
        )
    return {name: (folder / name).read_bytes() for name in pins}


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def _from_pypi(names: list[str], scratch: Path) -> Iterator[tuple[str, bytes]]:
    releases = ["==".join(name.split("-")[:2]) for name in names]
    pure = ["--no-deps", "--only-binary=:all:", "--platform=any", "--python-version=3.14"]
    _run([sys.executable, "-m", "pip", "download", "--quiet", *pure, *releases], scratch)
    for path in scratch.iterdir():
        yield path.name, path.read_bytes()


def _from_npm_or_release(names: list[str], scratch: Path) -> Iterator[tuple[str, bytes]]:
    if npm := shutil.which("npm"):
        _run([npm, "pack", "--loglevel=error", f"pyodide@{VERSION}"], scratch)
        packed = scratch / f"pyodide-{VERSION}.tgz"
    else:
        packed = scratch / f"pyodide-core-{VERSION}.tar.bz2"
        with urlopen(f"{RELEASE}/{packed.name}", timeout=SECONDS) as answer:
            packed.write_bytes(answer.read())
    with tarfile.open(packed) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if name in names and (file := archive.extractfile(member)):
                yield name, file.read()


def _run(command: list[str], folder: Path) -> None:
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=SECONDS)
