"""The grader reads students' cells in several threads."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from cardkit.code.syntax import parse


def test_a_collection_that_lets_another_thread_parse_spoils_neither_tree():
    def parse_elsewhere(phase, _):
        if phase == "start" and threading.current_thread() is threading.main_thread():
            others.append(pool.submit(parse, f"other = {len(others)}"))
            time.sleep(0.01)

    others, source = [], "cards = [(2, 'clubs')]\n" * 500
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        gc.callbacks.append(parse_elsewhere)
        try:
            tree = parse(source)
        finally:
            gc.callbacks.remove(parse_elsewhere)
    assert len(tree.body) == 500 and all(other.result().body for other in others)
