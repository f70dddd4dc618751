"""Times `cardlab quiz`, as a new process: a class's papers with their keys, and an LMS's files.

python benchmarks/quiz.py [--students N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cardlab.course import init


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    students = parser.parse_args().students
    paper = "-o quiz.html --format paper --roster class.csv"
    runs = {
        f"{students} papers of 6 questions": paper,
        f"{students} papers of 12 questions": f"{paper} --questions 12",
        "Moodle, all skills, 40 variants": "-o quiz.xml --format moodle",
        "QTI, all skills, 40 variants": "-o quiz.zip --format qti",
    }
    with tempfile.TemporaryDirectory() as scratch:
        root = init(Path(scratch)).root
        rows = [f"s{number},Sample {number}\n" for number in range(students)]
        (root / "class.csv").write_text("".join(["Username,Name\n", *rows]), encoding="utf-8")
        print(f"{'':<34}{'seconds':>8}{'processor':>11}{'file MB':>9}")
        for title, options in runs.items():
            words = [sys.executable, "-m", "cardlab", "quiz", "--seed", "1", *options.split()]
            start, before = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run(words, cwd=root, check=True, stdout=subprocess.DEVNULL)
            seconds, processor = time.perf_counter() - start, sum(os.times()[2:4]) - before
            size = (root / options.split()[1]).stat().st_size / 1e6
            print(f"{title:<34}{seconds:>8.1f}{processor:>11.1f}{size:>9.1f}")


if __name__ == "__main__":
    main()
