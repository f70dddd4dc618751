"""Reads a handout: its zip, or the folder that it was unzipped to."""

import json
import zipfile
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath, PureWindowsPath

# In each folder of a handout: when the course last changed, and a digest of each file there.
LIST = "cardkit/handout.json"
MOST_MB = 500
Files = dict[str, bytes]


class Refused(Exception):
    """The message says why, and what to do."""


@dataclass(frozen=True)
class Listed:
    time: float
    files: dict[str, str]

    @classmethod
    def read(cls, data: bytes) -> "Listed":
        """Versions 0.1 and 0.2 wrote no list, which counts as an old and empty one."""
        try:
            content = json.loads(data)
            return cls(float(content["time"]), dict(content["files"]))
        except (ValueError, KeyError, TypeError):
            return cls(0, {})


def file_digest(data: bytes) -> str:
    """Line endings do not count, since git and editors change them."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:12]


def read(path: Path) -> dict[str, Files]:
    """The files of each folder, by its name. Those beside the folders are under ""."""
    try:
        files = _in_folder(path) if path.is_dir() else _in_zip(path)
    except FileNotFoundError:
        raise Refused(
            f"There is no {path.name} in {path.parent.resolve()}. Put the zip there, and check "
            "its name."
        ) from None
    except Refused:
        raise
    except Exception:  # zipfile has many ways to refuse a file
        raise Refused(f"{path.name} is damaged, or is no zip. Download it again.") from None
    lists = sorted((name for name in files if f"/{name}".endswith(f"/{LIST}")), key=len)
    if not lists or lists[0] == LIST:
        raise Refused(
            f"{path.name} is not a handout of this course, or is too old to update from. "
            "Use the whole of the newest zip from your instructor."
        )
    top = PurePosixPath(lists[0]).parents[2]
    folders: dict[str, Files] = {"": {}}
    for name, data in files.items():
        if PurePosixPath(name).is_relative_to(top):
            first, *rest = PurePosixPath(name).relative_to(top).parts
            if not rest:
                folders[""][first] = data
            elif (top / first / LIST).as_posix() in files:
                folders.setdefault(first, {})["/".join(rest)] = data
    return folders


def _in_zip(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and _is_wanted(m.filename)]
        if sum(member.file_size for member in members) > MOST_MB * 2**20:
            raise Refused(f"{path.name} holds over {MOST_MB} MB, so it is not the handout.")
        return {member.filename: archive.read(member) for member in members}


def _in_folder(path: Path) -> Files:
    if not any(path.glob(f"*/{LIST}")):
        return {}
    names = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
    return {name: (path / name).read_bytes() for name in names if _is_wanted(name)}


def _is_wanted(name: str) -> bool:
    """False for hidden files, caches, and paths that lead out of the handout."""
    path = PureWindowsPath(name)  # which splits at either slash
    odd = (part.startswith(".") or ":" in part or part == "__pycache__" for part in path.parts)
    return not (path.anchor or any(odd))
