#!/usr/bin/env bash
# Gradescope's own harness needs the image's Python, so the grader gets another beside it.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
tools="$(dirname "$here")/cardlab"

if ! python3 -m pip --version; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --upgrade --target "$tools/uv" "uv>=0.5,<1"

# uv takes a Python of this version from the image, or else downloads one.
export UV_PYTHON_INSTALL_DIR="$tools/python" UV_NO_CACHE=1
rm -rf "$tools/venv"
"$tools/uv/bin/uv" venv --python "$(cat "$here/python-version")" "$tools/venv"
python="$tools/venv/bin/python"
"$tools/uv/bin/uv" pip install --python "$python" --compile-bytecode -r "$here/requirements.txt"
cp -R "$here/packages/." "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"

# A missing library should fail this build, not a student.
"$python" -I -m cardlab.gradescope_runner --self-test "$(dirname "$here")"
