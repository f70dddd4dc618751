"""Runs in the student's browser, as each kernel starts."""


def _start() -> None:  # in a function, so that the notebook gets none of these names
    import sys
    from collections.abc import Iterator
    from contextlib import contextmanager

    from IPython import get_ipython
    from pyodide_kernel.display import LiteStream

    # Near 300 calls deep, a `__str__` that calls itself overflows the browser's stack. That ends
    # Python without a word, where the student needs a RecursionError.
    deepest = 200
    # A loop that prints for ever would freeze the page, so that no button could end it.
    most_writes, writes, write = 10_000, 0, LiteStream.write

    def counted_write(stream: LiteStream, text: str) -> None:
        nonlocal writes
        writes += 1
        if writes > most_writes:
            raise KeyboardInterrupt("This cell printed too much. Is there a loop that never ends?")
        write(stream, text)

    @contextmanager
    def within_limits() -> Iterator[None]:
        nonlocal writes
        writes, usual = 0, sys.getrecursionlimit()
        sys.setrecursionlimit(deepest)  # Pyodide forgets it between one cell and the next
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)

    shell = get_ipython()
    widgets = shell.kernel.comm_manager
    shell.run_cell = within_limits()(shell.run_cell)
    widgets.comm_msg = within_limits()(widgets.comm_msg)
    LiteStream.write = counted_write
    shell.Completer.use_jedi = False
    # Each look into the notebook's folder is a slow request, so imports try it last.
    sys.path[:] = [*filter(None, sys.path), ""]


_start()
del _start
