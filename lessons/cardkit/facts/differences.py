"""Small changes that put into the code a word, a text or a number that the check wanted."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from cardkit.diagnosis import tree
from cardkit.diagnosis.tree import every, last_word, parent, put, text
from cardkit.facts.changes import Guess, is_placed
from cardkit.facts.scene import Scene

LONGEST = 400  # characters that are compared


def differences(scene: Scene, cell: ast.Module) -> Iterator[Guess]:
    got, wanted = (shown[:LONGEST].replace("·", " ") for shown in scene.wanted.shown)
    words = _words(got, wanted)
    for node in every(cell, ast.expr):
        if tree.around(node, ast.FunctionDef) and not scene.has_run(node):
            continue
        if isinstance(node, ast.Name | ast.Attribute) and (word := last_word(node)) in words:
            if is_placed(node):
                yield Guess(1.5, node, f"`{word}`", [tree.rename(node, words[word])])
        elif isinstance(node, ast.Constant) and type(node.value) is str:
            if not isinstance(parent(node), ast.Expr):
                yield from _of_text(node, wanted)
                yield from _of_member(node, scene)
        elif isinstance(node, ast.Call) and last_word(node.func) == "range" and len(node.args) == 1:
            for number in re.findall(r"\b\d+\b", wanted)[:1] if is_placed(node) else ():
                yield Guess(0.5, node, f"`{text(node)}`", [put(node.args[0], number)])


def _words(got: str, wanted: str) -> dict[str, str]:
    """Each word that stands where another one was wanted."""
    one, other = re.findall(r"\w+", got), re.findall(r"\w+", wanted)
    return {
        one[i]: other[k]
        for tag, i, j, k, end in SequenceMatcher(None, one, other).get_opcodes()
        if tag == "replace" and j - i == end - k == 1 and other[k].isidentifier()
    }


def _of_text(node: Any, wanted: str) -> Iterator[Guess]:
    """A text that is nearly a part of the wanted one."""
    old, whole = node.value, parent(node) if isinstance(parent(node), ast.JoinedStr) else node
    if len(old) < 4 or old not in text(whole) or not is_placed(whole):
        return
    start, at, size = SequenceMatcher(None, old, wanted, autojunk=False).find_longest_match()
    left = max(0, at - start)
    for extra in (0, 1, -1) if 2 * size >= len(old) else ():
        new = wanted[left : left + len(old) + extra]
        if new != old and not re.search(r"""[\n\\"'{}]""", new):
            changed = text(whole).replace(old, new, 1)
            yield Guess(0.3 if old in wanted else 1, whole, "this text", [put(whole, changed)])


def _of_member(node: Any, scene: Scene) -> Iterator[Guess]:
    """`"PAIR"` for `Category.PAIR`"""
    for owner in scene.program.classes if node.value.isidentifier() and is_placed(node) else ():
        for line in (line for line in owner.body if isinstance(line, ast.Assign)):
            if (name := last_word(line.targets[0])) == node.value.upper():
                why = f"`{text(node)}` is only text. It is not the same as `{owner.name}.{name}`."
                yield Guess(2, node, "", [put(node, f"{owner.name}.{name}")], why)
