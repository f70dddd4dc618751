"""Times `cardlab interview` against `cardlab grade`, on the same untidy class.

python benchmarks/interview.py [--students N] [LAB ...]
"""

import argparse
import tempfile
from pathlib import Path

from grading import LAB, course_of, grade, timed

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=[LAB, "lab2_trump"])
    parser.add_argument("--students", type=int, default=300)
    options = parser.parse_args()
    for lab in options.labs:
        with tempfile.TemporaryDirectory() as scratch:
            root = course_of(Path(scratch), options.students, lab, untidy=True)
            graded = grade(root, lab=lab)
            asked = timed(root, "cardlab", "interview", lab, "-o", "reports/interviews")
        print(f"{lab}, {options.students} students\n  grade: {graded}\n  interview: {asked}")
        print(f"  The sheets take {asked.seconds / graded.seconds:.2f} times the grading time")
