"""Notes what a release shipped, for `cardlab upgrade` and `cardkit.update`. Only digests are kept.

python tests/released/record.py 0.2 path/to/a/checkout/of/it
"""

import json
import sys
from pathlib import Path

from cardkit.updating import merge, stamps
from cardlab.course import TEMPLATE_PARTS
from cardlab.upgrading import shipped


def add(path, entries):
    known = json.loads(path.read_bytes()) if path.exists() else {}
    path.write_text(json.dumps(known | entries, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    version, root = sys.argv[1], Path(sys.argv[2])
    contents = shipped.read(root, [*TEMPLATE_PARTS, *shipped.PROGRAM])
    contents.pop("autograder/cardlab/upgrading/released.json", None)  # which cannot list itself
    add(shipped.RELEASES, {version: shipped.base_of(contents)})
    handed_out = shipped.read(root, ["release", "lessons"])
    notebooks = {n: merge.load(data) for n, data in handed_out.items() if n.endswith(".ipynb")}
    unstamped = {
        f"{version} {name}": merge.pack(merge.base_of(notebook["cells"]))
        for name, notebook in notebooks.items()
    }
    if version in ("0.1", "0.2"):  # later handouts carry their own stamps
        add(Path(str(stamps.RELEASED)), unstamped)
