"""Run a notebook in a real kernel, as a student's "Run all" does, and read what it said."""

import os
import sys

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient

from courses import ROOT

LESSONS = sorted((ROOT / "lessons").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def read(path):
    return nbformat.read(path, 4)


def run(notebook, folder, python=(sys.executable,), **environment):
    """Execute the notebook in `folder`; no cell may raise or write to stderr."""
    argv = [*map(str, python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]

    class Manager(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=argv, language="python")

    client = NotebookClient(
        notebook, kernel_manager_class=Manager, timeout=300, force_raise_errors=True
    )
    client.execute(cwd=str(folder), env=os.environ | {"PYTHONPATH": ""} | environment)
    for cell in notebook.cells:
        assert not [out for out in cell.get("outputs", []) if out.get("name") == "stderr"], cell
    return notebook


def said(cell):
    """A cell's output as plain text."""
    return "".join(
        out.get("text") or out.get("data", {}).get("text/plain", "") + "\n" for out in cell.outputs
    )


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def verdicts(notebook):
    """The cells that judge a lesson's exercises: the checks, and the bug hunts."""
    hunts = [cell for cell in tagged(notebook, "practice") if cell.source.startswith("%%hunt")]
    return tagged(notebook, "check") + hunts
