"""Measures the diagnosis of syntax errors on real learners' programs.

The programs are not ours to copy, so name a folder that holds clones of gsakkas/seq2parse,
microsoft/prose-benchmarks and dheerajathrey/CSEDM-challenge. docs/audit.md has the method.
"""

import argparse
import csv
import json
import re
import time
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from cardkit.diagnosis import diagnose_syntax

Case = tuple[str, str, str]  # its author, the program, and the author's next readable one


def cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*/src/human_study/*/original.py")):
        yield path.parent.name, path.read_text(), path.with_name("user_fix.py").read_text()
    for path in sorted(folder.glob("*/PyDex/*.json")):
        for number, pair in enumerate(json.loads(path.read_bytes())["submission"]):
            yield f"{path.name[:4]}-{number}", pair["syntax_incorrect"], pair["semantics_correct"]
    for path in folder.glob("*/MainTable.csv"):
        code = {row["CodeStateID"]: row["Code"] for row in _rows(path.with_name("CodeState.csv"))}
        tries = defaultdict(list)
        for row in _rows(path):
            tries[row["SubjectID"], row["ProblemID"]].append(code.get(row["CodeStateID"], ""))
        for (author, _), programs in tries.items():
            for program, following in zip(programs, programs[1:], strict=False):
                # The export cut some programs short at a backslash.
                if is_readable(following) and not program.rstrip().endswith("\\"):
                    yield author, program, following


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def is_readable(program: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            return bool(compile(program, "program", "exec"))
        except SyntaxError:
            return False


def has_one_bad_line(program: str) -> bool:
    """Whether some other line, in the place of one of its lines, makes the program readable."""
    lines = program.split("\n")
    margins = {line[: -len(line.lstrip())] for line in lines if line.strip()}
    others = [m + code for m in margins for code in ("pass", "while x:", "if x:", "def f():")]
    return any(
        is_readable("\n".join([*lines[:n], other, *lines[n + 1 :]]))
        for n in range(len(lines))
        for other in others
        if lines[n].strip()
    )


def spelt(program: str) -> Counter[str]:
    """Its lines with their indentation, but without their other spaces."""
    lines = program.expandtabs(4).split("\n")
    return Counter(re.sub(r"(?<=\S)\s+", "", line) for line in lines if line.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["seen", "unseen"], default="unseen")
    parser.add_argument("--list", action="store_true", help="print the cases left to label")
    options = parser.parse_args()
    found: Counter[str] = Counter()
    times = []
    distinct = {p.replace("\r", ""): (a, fix) for a, p, fix in cases(options.folder)}
    for program, (author, fix) in distinct.items():
        if (
            is_readable(program)
            or ["seen", "unseen"][zlib.crc32(author.encode()) % 2] != options.half
        ):
            continue
        start = time.process_time()
        cause = diagnose_syntax(program)
        times.append(time.process_time() - start)
        edits = [edit.apply(program) for edit in cause.edits] if cause else []
        agreed = bool(edits) and not spelt(edits[0]) - spelt(program) - spelt(fix)
        counted = ["no edit", "one edit", "several edits"][min(len(edits), 2)]
        one = has_one_bad_line(program)
        found.update(["programs", counted] + [f"one bad line, {counted}"] * one)
        found.update([f"{counted}, the first as in the author's fix"] * agreed)
        if options.list and not agreed:
            print(f"--- {author}, {counted}{', one bad line' * one}. {cause}")
            print(f"  {cause.code if cause else program}")
            for edit in cause.edits if cause else ():
                print(f"> {edit.text.strip()}")
    for label, count in sorted(found.items()):
        print(f"{count:4} {label}")
    print(f"processor time: mean {sum(times) / len(times):.3f} s, most {max(times):.3f} s")


if __name__ == "__main__":
    main()
