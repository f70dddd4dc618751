"""Runs in the student's browser, for work.js: turns their files into one zip, and back.

Both sides speak JSON. A file is JupyterLab's record of it: {"path", "format", "content"}.
"""

import io
import json
import zipfile
from base64 import b64decode, b64encode
from pathlib import PurePosixPath
from typing import Any

NOTE = "about-this-zip.txt"
ABOUT = "This is your work. To go on with it, open the course's site and press Bring work back.\n"
MOST_MB = 200
_RECORDS = ".ipynb_checkpoints"  # the hidden folder in which cardkit keeps the answers' versions
_LOGS = ("cardkit-versions.jsonl", "my_practice.txt")  # to which lines are only ever added


class _Damaged(Exception):
    """The notebook of this path is not JSON."""


def pack(files: str) -> str:
    """The zip, in Base64."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(NOTE, ABOUT)
        for file in json.loads(files):
            if not _is_clutter(PurePosixPath(file["path"])):
                archive.writestr(file["path"], _bytes(file))
    return b64encode(packed.getvalue()).decode()


def unpack(packed: str) -> str:
    """{"files": [...]} from a zip in Base64, or {"problem": why there are none}."""
    choose = "Choose the zip that Download my work gave you."
    try:
        with zipfile.ZipFile(io.BytesIO(b64decode(packed))) as archive:
            members = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
            if sum(member.file_size for member in members.values()) > MOST_MB * 2**20:
                return json.dumps({"problem": f"This zip holds over {MOST_MB} MB. {choose}"})
            # A zip that was unpacked and packed again has one more folder around the work.
            roots = [path.parent for path in members if path.name == NOTE]
            if not roots:
                return json.dumps({"problem": f"This is some other zip. {choose}"})
            root = min(roots, key=lambda folder: len(folder.parts))
            files = [
                _record(path.relative_to(root), archive.read(member))
                for path, member in members.items()
                if path.is_relative_to(root) and path != root / NOTE and not _is_clutter(path)
            ]
    except _Damaged as name:
        advice = "Take that notebook out of the zip, and choose the zip again."
        return json.dumps({"problem": f"{name} in this zip is damaged. {advice}"})
    except Exception:  # zipfile and json have many ways to refuse a file
        return json.dumps({"problem": f"This file is damaged, or is no zip. {choose}"})
    return json.dumps({"files": files})


def combine(incoming: str, saved: str) -> str:
    """{"files": what to store, "displaced": the other work that lies in their places}."""
    here = {file["path"]: file for file in json.loads(saved)}
    files, displaced = [], []
    for file in json.loads(incoming):
        path, old = PurePosixPath(file["path"]), here.get(file["path"], file)
        if path.name in _LOGS:  # keep both computers' lines
            lines = dict.fromkeys([*_bytes(old).splitlines(), *_bytes(file).splitlines()])
            file = _record(path, b"\n".join(lines) + b"\n")
        elif _bytes(old) != _bytes(file):
            displaced.append(old)
        files.append(file)
    return json.dumps({"files": files, "displaced": displaced})


def _is_clutter(path: PurePosixPath) -> bool:
    hidden = (part.startswith(".") and part != _RECORDS for part in path.parts)
    return path.is_absolute() or any(hidden) or "__pycache__" in path.parts


def _bytes(file: dict[str, Any]) -> bytes:
    content = "" if file["content"] is None else file["content"]
    if file["format"] == "base64":
        return b64decode(content)
    text = json.dumps(content, indent=1) if file["format"] == "json" and content != "" else content
    return text.encode(errors="replace")


def _record(path: PurePosixPath, data: bytes) -> dict[str, object]:
    if path.suffix == ".ipynb" and data:
        try:
            return {"path": str(path), "format": "json", "content": json.loads(data)}
        except ValueError:
            raise _Damaged(path) from None
    try:
        return {"path": str(path), "format": "text", "content": data.decode()}
    except UnicodeDecodeError:
        return {"path": str(path), "format": "base64", "content": b64encode(data).decode()}
