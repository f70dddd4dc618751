"""Runs `cardlab` in a process of its own, for servers, which never run a student's code."""

import subprocess
import sys
from pathlib import Path


def run_cardlab(root: Path | str, *words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-m", "cardlab", *words],
        cwd=root,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
