"""IPython runs this as it starts. In a folder of the course, it loads cardkit before any cell."""


def _load_cardkit() -> None:
    import importlib
    from pathlib import Path

    for path in filter(Path.is_file, Path().glob("*.ipynb")):
        with path.open("rb") as notebook:
            if b"import cardkit" in notebook.read(1_000_000):
                importlib.import_module("cardkit")
                return


_load_cardkit()
del _load_cardkit
