"""The site's first load, and the time to a student's first tick.

    python benchmarks/first_load.py [--picture docs/images/site.png]

Each run is a new browser profile. It clicks lab 1 on the front page, runs the first cell, a right
answer and its first check. The server is on this machine, so the times hold no download.
"""

import argparse
import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import unquote

COURSE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(COURSE / "tests" / "helpers"))

from browser import chromium  # noqa: E402
from cardlab.course import Course  # noqa: E402
from cardlab.publishing.site.build import write_site  # noqa: E402
from kernels import read  # noqa: E402
from published import plain_server, visit  # noqa: E402

NOTEBOOK = "lab1_cards/1_card.ipynb"


def size(paths: list[Path]) -> str:
    data = [path.read_bytes() for path in paths if path.is_file()]
    plain, packed = sum(map(len, data)), sum(len(gzip.compress(one, 6)) for one in data)
    return f"{plain / 1e6:.1f} MB, or {packed / 1e6:.1f} MB with gzip, in {len(data)} file(s)"


def first_tick(student: Any, answer: str) -> float:
    start = time.perf_counter()
    student.page.locator(f'a[href$="{NOTEBOOK}"]').first.click()
    student.wait_for(NOTEBOOK)
    student.run("setup")
    student.put("card", answer)
    student.run("card")
    if not student.run("card_step_1").startswith("✓"):
        sys.exit("The check did not pass.")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--picture", help="save a picture of the front page here")
    options = parser.parse_args()
    answer = next(c.source for c in read(COURSE / "solutions" / NOTEBOOK).cells if c.id == "card")
    with tempfile.TemporaryDirectory() as scratch:
        site, times = Path(scratch), []
        write_site(Course.find(COURSE), [], site)
        with plain_server(site) as address, chromium() as browser:
            for _ in range(options.runs):
                with visit(browser, address) as student:
                    if options.picture:
                        whole = {"x": 0, "y": 0, "width": 1280, "height": 1100}
                        student.page.screenshot(path=options.picture, full_page=True, clip=whole)
                    times.append(first_tick(student, answer))
        own = [url.removeprefix(f"{address}/") for url in student.requests if address in url]
        loaded = {site / (unquote(path.partition("?")[0]) or "index.html") for path in own}
        print("The whole site:", size(list(site.rglob("*"))))
        print("The front page:", size([site / "index.html"]))
        print("All that is loaded up to the first tick:", size(list(loaded)))
        spread = f"{min(times):.1f} to {max(times):.1f}"
        print(f"Click to first tick: median {statistics.median(times):.1f} s ({spread})")


if __name__ == "__main__":
    main()
