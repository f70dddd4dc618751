"""Writes the student's saved answers as a folder of modules that runs without a notebook."""

import ast
import hashlib
import itertools
import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardkit import mode, sampling
from cardkit.checking.style import is_hollow
from cardkit.code.modules import Modules, import_lines, main_block
from cardkit.code.pieces import Piece, cut, functions, needed
from cardkit.code.syntax import parse, snake_case
from cardkit.json_files import read_dict
from cardkit.notebook import saved
from cardkit.notebook.answers import Cell, dig
from cardkit.notebook.replay import chosen_code

RECORD = ".written.json"  # what we last wrote, to tell it from what the student has edited


class NoProgram(Exception):
    """The notebooks cannot become a program; the message says what to do."""


@dataclass
class Program:
    files: dict[str, str]  # text by file name
    start: str = ""  # the file to run
    warnings: list[str] = field(default_factory=list)


def save_program(folder: str | Path = "my_program", replace: bool = False) -> None:
    """Write your classes of this lab into a folder, one to a file.

    A file that you have edited there stays as it is. With `replace=True` it is written again, and
    your edited version is kept beside it.
    """
    if not mode.current.watched:
        return
    try:
        program = _from_notebooks([saved.read(name) for name in saved.lab_notebooks()])
        notes = _write(Path(folder), program.files, replace)
    except (NoProgram, saved.Unreadable) as problem:
        print(f"○ No program was written. {problem}")
        return
    except OSError as error:
        print(f"✗ {error.filename} cannot be written: {error.strerror}. Choose another folder:")
        print('    cardkit.save_program("another_name")')
        return
    print(f"✓ Your program is in the folder {folder}:")
    print(*(f"    {name}" for name in program.files), sep="\n")
    for line in [*notes, *program.warnings]:
        print(f"! {line}")
    if program.start and sys.platform == "emscripten":
        place = Path(Path.cwd().name, folder)
        print("This site has no terminal. To run it on a computer that has Python, press")
        print(f"Download my work, unpack the zip, open a terminal in its folder {place}, and type:")
        print(f"    python {program.start}")
    elif program.start:
        print("To run it, open a terminal (File > New > Terminal), and type these two lines:")
        print(f"    cd {_quoted(Path(folder).resolve())}\n    python {program.start}")


def _quoted(path: Path) -> str:
    """Windows understands only double quotes."""
    return f'"{path}"' if path.drive else shlex.quote(str(path))


def _from_notebooks(notebooks: list[saved.Saved]) -> Program:
    if not notebooks:
        raise NoProgram("Run this from one of a lab's notebooks.")
    cells, answers, main = list[Cell](), [], ""
    for notebook in notebooks:
        if notebook.unsaved():
            raise NoProgram(f"Save {notebook.path} first, then run this cell again.")
        answers += notebook.names("answer")
        for cell in chosen_code(notebook):
            if cell.role == "answer":
                _require_python(cell.source, notebook.path)
            cells.append(cell)
        for cell, data in zip(notebook.cells, notebook.data["cells"], strict=True):
            if "program" in (dig(data, "metadata", "tags") or ()):
                cells.append(cell)
        # Use a later notebook's line that starts the program only if it has an answer.
        if not main or any(notebook.answer(name) is not None for name in notebook.names("answer")):
            main = dig(notebook.data, "metadata", "cardlab", "main") or main
    return from_cells(cells, answers, main)


def _require_python(source: str, path: Path) -> None:
    try:
        parse(source)
    except SyntaxError as error:
        raise NoProgram(
            f"An answer in {path} has a syntax error on line {error.lineno}: {error.msg}. "
            "Fix it, save, and run this cell again."
        ) from None


def from_cells(cells: Sequence[Cell], answers: Sequence[str], main: str = "") -> Program:
    """The program that these cells make. `answers` are cell ids, and `main` is its first call."""
    pieces = cut([cell.source for cell in cells])
    started = [
        piece
        for piece in pieces
        if snake_case(piece.name) in answers or (cells[piece.cell].role and _is_class(piece))
        if not _is_skeleton(piece)
    ]
    written = {snake_case(name) for p in pieces if not _is_skeleton(p) for name in p.binds}
    # The answer `test_winners` is some functions whose names start with test_.
    written |= {cells[piece.cell].name for piece in pieces if piece.name.startswith("test_")}
    missing = [name for name in answers if name not in written]
    if not started and missing == list(answers):
        raise NoProgram("Your saved notebooks hold no answer yet: the work is not started.")
    ending = Piece(main_block(main), len(cells)) if main else None
    wanted = {piece.name for piece in started} | (ending.reads if ending else set())
    body = needed(pieces, wanted)

    imports = import_lines(pieces)
    for name, lines in imports.items():
        imports[name] = {line.replace("from cardkit.sampling ", "from sampling ") for line in lines}
    own_files = _imported_files(line for lines in imports.values() for line in lines)
    heads = dict.fromkeys(piece.name for piece in body if piece.name in wanted or _is_class(piece))
    modules = Modules(body, imports, heads, {"sampling", *own_files}, ending)
    texts = modules.files()
    texts |= {
        name: own_files[name] for name in _imported_files(texts.values()) if name in own_files
    }
    program = Program({f"{name}.py": text for name, text in texts.items()})
    if ending:
        program.start = f"{modules.home[ending]}.py"

    if missing:
        program.warnings.append(f"These answers are not started: {', '.join(missing)}.")
    for piece, module in modules.home.items():
        lacking = set() if "*" in imports else modules.undefined(piece)
        for name in sorted(lacking | (piece.reads & {"cardkit"})):
            program.warnings.append(f"{module}.py uses {name}, which is not in your program.")
    return program


def _is_class(piece: Piece) -> bool:
    return isinstance(piece.node, ast.ClassDef)


def _is_skeleton(piece: Piece) -> bool:
    """Whether it has functions, and all are empty."""
    return any(functions(piece.node)) and is_hollow(parse(piece.text), piece.name)


def _imported_files(code: Iterable[str]) -> dict[str, str]:
    """The modules that this code imports from beside the notebooks, and lab 2's given classes."""
    found, pending = {}, list(code)
    for text in pending:
        for name in re.findall(r"(?m)^\s*(?:from|import) (\w+)", text):
            path = Path(sampling.__file__ if name == "sampling" else f"{name}.py")
            if name not in found and path.is_file():
                found[name] = _read(path)
                pending.append(found[name])
    return found


def _write(folder: Path, files: dict[str, str], replace: bool) -> list[str]:
    """Bring the folder up to date, and say what became of files that the student has edited."""
    folder.mkdir(parents=True, exist_ok=True)
    record = read_dict(folder / RECORD)
    paths = [*folder.glob("*.py"), *(folder / name for name in files)]  # Card.py may be card.py
    present = {path.name: _read(path) for path in paths if path.is_file()}
    edited = {name for name, text in present.items() if _digest(text) != record.get(name)}
    for name in present.keys() - edited - files.keys():  # ours, from a class that is gone
        (folder / name).unlink()

    notes = []
    for name, text in files.items():
        if name in edited and present[name] != text:
            if not replace:
                notes.append(
                    f"{name} was not written again, because you have edited it. To replace it, "
                    "run this again with replace=True between the parentheses."
                )
                continue
            copies = (folder / f"{name}.edited{number}" for number in itertools.count(1))
            copy = (folder / name).rename(next(path for path in copies if not path.exists()))
            notes.append(f"Your edited {name} is kept as {copy.name}.")
        (folder / name).write_text(text, encoding="utf-8")
        record[name] = _digest(text)
    (folder / RECORD).write_text(json.dumps(record), encoding="utf-8")
    return notes


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
