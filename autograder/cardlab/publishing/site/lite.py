"""Build JupyterLite around the course's files, with a Python that asks no other host."""

import hashlib
import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from packaging.utils import canonicalize_name

from cardlab import files
from cardlab.errors import CardlabError
from cardlab.publishing.handout import Files
from cardlab.publishing.site import runtime

BROWSER = Path(__file__).with_name("browser")
EXTENSIONS = ("jupyterlite_pyodide_kernel", "jupyterlab_widgets")  # wheels for the page
FROM_THE_KERNEL = ("ipykernel", "piplite", "pyodide_kernel")  # wheels inside the first of those
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
    # Every cell is drawn, in view or not, so that nothing changes its height while scrolling.
    "@jupyterlab/notebook-extension:tracker": {
        "windowingMode": "none",
        "codeCellConfig": {"lineNumbers": True},
    },
}
BAR = (
    b'<link rel="stylesheet" href="../course/bar.css">'
    b'<script type="module" src="../course/bar.js"></script></body>'
)


def check_installed() -> None:
    if not find_spec("jupyterlite_core"):
        raise CardlabError(
            'The site builder is not installed. Run `pip install "PATH[site]"`, where PATH is '
            "cardlab's wheel or checkout. In the checkout, `python3 run.py site` does that for you."
        )


def build(contents: Files, toolbox_wheel: Files) -> Files:
    """All the files of a JupyterLite that shows `contents` and can import cardkit."""
    wheels = runtime.wheels()
    extensions = {name: wheels.pop(name) for name in list(wheels) if name.startswith(EXTENSIONS)}
    python, options = _python(wheels | _kernel_wheels(extensions) | toolbox_wheel)
    kernel = {
        "pyodideUrl": "./pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": options,
    }
    config = {
        "exposeAppInBrowser": True,  # for bar.js
        "faviconUrl": "./icon-120x120.png",  # the usual one has 300 kB
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        "settingsOverrides": SETTINGS,
    }
    contents = {name: _with_whole_outputs(name, data) for name, data in contents.items()}
    site = _jupyter_lite(contents, extensions, config)
    site["lab/index.html"] = site["lab/index.html"].replace(b"</body>", BAR)
    site |= {f"course/{name}": data for name, data in files.contents(BROWSER).items()}
    return site | {f"pyodide/{name}": data for name, data in python.items()}


def _with_whole_outputs(name: str, data: bytes) -> bytes:
    """A stored output is a list of lines, which JupyterLite would show with commas between."""
    if name.endswith(".ipynb") and b'"output_type"' in data:
        with suppress(ValueError):  # it is no notebook
            return json.dumps(nbformat.reads(data.decode(), nbformat.NO_CONVERT)).encode()
    return data


def _kernel_wheels(extensions: Files) -> Files:
    found = {}
    for data in extensions.values():
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for path in map(Path, archive.namelist()):
                if path.suffix == ".whl" and path.name.startswith(FROM_THE_KERNEL):
                    found[path.name] = archive.read(path.as_posix())
    return found


def _python(wheels: Files) -> tuple[Files, dict[str, Any]]:
    """Pyodide with these packages and no others, and the options that load them all at its start.

    That is far quicker than the kernel's own way, which installs one after another.
    """
    python = runtime.pyodide()
    info = json.loads(python["pyodide-lock.json"])["info"]
    start = {
        "site_kernel.py": (BROWSER / "site_kernel.py").read_bytes(),
        "start.py": b'__import__("site_kernel")',  # leaves no name in the notebook
    }
    packages = wheels | {
        "start.zip": files.zipped(start),
        "jedi.zip": files.zipped({}),  # the kernel asks for jedi, and works without it
    }
    lock = {}
    for file, data in packages.items():
        name = canonicalize_name(Path(file).stem.partition("-")[0])
        digest = hashlib.sha256(data).hexdigest()
        # A changed file gets a new address, so that no browser's cache can serve the old one.
        address = f"{digest[:8]}/{file}"
        python[address] = data
        lock[name] = {
            "name": name,
            "version": "0",
            "file_name": address,
            "sha256": digest,
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": [],
        }
    python["pyodide-lock.json"] = json.dumps({"info": info, "packages": lock}).encode()
    library = f"/lib/python{info['python'].rpartition('.')[0]}/site-packages"
    return python, {"packages": list(lock), "env": {"PYTHONSTARTUP": f"{library}/start.py"}}


def _jupyter_lite(contents: Files, extensions: Files, config: dict[str, Any]) -> Files:
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        options = {
            "apps": ["lab"],
            "contents": ["files"],
            "ignore_contents": [],  # by default it drops names such as build/ and lib/
            "federated_extensions": list(extensions),
            "ignore_sys_prefix": True,  # the extensions of the instructor's own JupyterLab
            "no_sourcemaps": True,
        }
        files.write_folder(project, extensions)
        files.write_folder(project / "files", contents)
        files.write(project / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": options}))
        files.write(project / "jupyter-lite.json", json.dumps({"jupyter-config-data": config}))
        command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir=site"]
        done = subprocess.run(command, cwd=project, capture_output=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace")
            raise CardlabError(f"{said}\nJupyterLite could not build the site, as it says above.")
        return files.contents(project / "site")
