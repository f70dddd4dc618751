"""Runs in the student's browser, as each kernel starts."""


def _start() -> None:  # in a function, so that the notebook gets none of these names
    import sys

    from IPython import get_ipython
    from pyodide_kernel.display import LiteStream

    shell = get_ipython()
    shell.Completer.use_jedi = False
    # The browser's stack is small. Near 300 calls deep, a `__str__` that calls itself would end
    # Python without a word, where the student needs a RecursionError.
    sys.setrecursionlimit(200)
    # Each look into the notebook's folder is a slow request, so imports try it last.
    sys.path[:] = [*filter(None, sys.path), ""]

    # A loop that prints for ever would freeze the page, so that no button could end it.
    most_writes, writes, write = 10_000, 0, LiteStream.write

    def counted_write(stream: LiteStream, text: str) -> None:
        nonlocal writes
        writes += 1
        if writes > most_writes:
            raise KeyboardInterrupt("This cell printed too much. Is there a loop that never ends?")
        write(stream, text)

    def count_afresh(_cell: object) -> None:
        nonlocal writes
        writes = 0

    LiteStream.write = counted_write
    shell.events.register("pre_run_cell", count_afresh)
    shell.events.register("post_run_cell", count_afresh)


_start()
del _start
