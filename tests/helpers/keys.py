"""Checks a printed key without cardkit: builds the call from the page alone, and runs it."""

import ast
import collections
import contextlib
import enum
import inspect
import io
import re
import sys
import types

from bs4 import BeautifulSoup


def read_page(path):
    """The code, and for each question its call, prompt and key, with `code` in backticks."""
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    for tag in page.select("code"):
        tag.replace_with(f"`{tag.text}`")
    listing = page.select_one(".listings pre")
    code = "\n".join(line[4:] for line in listing.text.split("\n")) if listing else ""
    asked, call = [], ""
    for box in page.select(".ask"):
        call = box.pre.text if box.pre else call
        asked.append((call, box.select_one(".prompt").text, box.select_one(".key b").text))
    return code, asked


class Replay:
    """`names` holds the student's classes. `labels` has objects by how the page writes them."""

    def __init__(self, names, labels=()):
        self.names, self.labels, self.short = names, dict(labels), {}

    def value(self, text):
        pattern = r"""('[^']*'|"[^"]*")|((?:10|[2-9JQKA])[♣♢♡♠])"""
        text = re.sub(pattern, lambda m: m[1] or f"_labels[{m[2]!r}]", text)
        own = {n: v for n, v in self.names.items() if isinstance(v, type) and not is_enum(v)}
        makers = {
            name: maker(kind, self.short)
            for name, kind in own.items()
            if kind.__module__ == "student"
        }
        return eval(text, vars(collections) | self.names | makers | {"_labels": self.labels})

    def run(self, code, call):
        """What it returned or raised, its variables at the end, and those after each line."""
        top = ast.parse(code).body[0]
        owner = self.names[top.name] if isinstance(top, ast.ClassDef) else None
        node = top.body[0] if owner else top
        compiled = compile(code, "<page>", "exec")
        for name in [top.name, node.name][: 1 + bool(owner)]:
            compiled = next(c for c in compiled.co_consts if getattr(c, "co_name", "") == name)
        closure = tuple(types.CellType(owner) for _ in compiled.co_freevars)
        function = types.FunctionType(compiled, self.names, closure=closure)
        given, typed = {}, []
        for kind, parts in re.findall(r"stands for (\w+)\((.*)\)\)", call):
            self.short[kind] = re.findall(r"(\w+)=", parts)
        if owner and compiled.co_varnames[:1] in (("self",), ("cls",)):
            given[compiled.co_varnames[0]] = (
                owner if "cls" in compiled.co_varnames else maker(owner)()
            )
        for line in call.split("\n"):
            name, _, text = line.partition(" = ")
            home, _, part = name.rpartition(".")
            if line.startswith("The user types "):
                typed = [ast.literal_eval(t) for t in line[15:-1].split(", then ")]
            elif home == "self":
                put(given["self"], part, self.value(text))
            elif name in inspect.signature(function).parameters:
                given[name] = self.value(text)
            elif text and not part.lstrip("_")[0].isupper():
                shared = self.value(text)
                setattr(self.names[home], part, shared) if home else self.names.update(
                    {name: shared}
                )
        self.names["input"] = lambda prompt="": typed.pop(0)
        steps, printed = [], io.StringIO()

        def trace(frame, event, _):
            if frame.f_code is compiled:
                if event in ("line", "return") and not (
                    steps and steps[-1][0] == frame.f_lineno and event == "line"
                ):
                    steps.append((frame.f_lineno, {n: plain(v) for n, v in frame.f_locals.items()}))
                return trace

        outer = sys.gettrace()
        sys.settrace(trace)
        try:
            with contextlib.redirect_stdout(printed):
                result = function(**given)
        except Exception as error:
            result = error
        finally:
            sys.settrace(outer)
        return result, printed.getvalue(), steps

    def check(self, code, call, prompt, key):
        """Assert what the key says. Returns how many of its claims were checked."""
        if found := re.search(
            r"What does `(.+)` hold just after line (\d+) has run( for the (\w+))?", prompt
        ):
            steps = self.run(code, call)[2]
            starts = {n.lineno: n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.stmt)}
            steps = [s for s in steps[:-1] if s[0] in starts] + steps[-1:]
            visits = [n for n, (line, _) in enumerate(steps[:-1]) if line == int(found[2])]
            visits = [n for n in visits if n + 1 not in visits]
            nth = ["first", "second", "third"].index(found[4] or "first")
            assert plain(self.value(key.split("`")[1])) == look_up(
                steps[visits[nth] + 1][1], found[1]
            )
            return 1
        if found := re.search(r"Suppose that line (\d+) were `(.+)`\. ", prompt):
            lines, at = code.split("\n"), int(found[1]) - 1
            lines[at] = re.match(r"\s*", lines[at])[0] + found[2]
            return self.claims("\n".join(lines), call, key)
        if found := re.search(r"This call (.+)\. In a faulty", prompt):
            return self.claims(code, call, found[1])
        return self.claims(code, call, key) if "What does this call do" in prompt else 0

    def claims(self, code, call, sentence):
        result, printed, steps = self.run(code, call)
        claims = re.findall(r"(returns|raises|prints|then|leaves `(\S+)` as) `([^`]*)`", sentence)
        for verb, name, text in claims:
            if verb == "returns":
                assert plain(self.value(text)) == plain(result), result
            elif verb == "raises":
                assert type(result).__name__ == text, result
            elif not name:
                assert text in printed.split("\n")
            else:
                shared = {
                    n: plain(dict(vars(v)) if isinstance(v, type) else v)
                    for n, v in self.names.items()
                    if n == name.split(".")[0]
                }
                assert plain(self.value(text)) == look_up(shared | steps[-1][1], name)
        if "raises no error" in sentence:
            assert not isinstance(result, Exception)
        return len(claims)


def is_enum(kind):
    return issubclass(kind, enum.Enum)


def maker(kind, short=None):
    def make(*items, **parts):
        base = next((b for b in (tuple, list) if issubclass(kind, b)), object)
        if hasattr(kind, "_fields"):
            return tuple.__new__(
                kind, [parts.get(name) for name in kind._fields] if parts else items
            )
        if base is object and items:  # written for short, in the order of the legend
            parts, items = dict(zip(short[kind.__name__], items, strict=True)), ()
        thing = base.__new__(kind, *items)
        if base is list:
            list.extend(thing, *items or [()])
        for name, value in parts.items():
            put(thing, name, value)
        return thing

    return make


def put(thing, name, value):
    mangled = f"_{type(thing).__name__}{name}" if name.startswith("__") else name
    object.__setattr__(thing, mangled, value)


def plain(value, depth=0):
    """A copy that is made of dicts, lists and simple values."""
    if depth > 6:
        return None
    if isinstance(value, dict):
        return {
            repr(plain(k, depth + 1)) if not isinstance(k, str) else k: plain(v, depth + 1)
            for k, v in value.items()
        }
    if isinstance(value, list | tuple | collections.deque):
        return [plain(item, depth + 1) for item in value]
    if type(value).__module__ != "student" or isinstance(value, enum.Enum | Exception):
        return value.copy() if isinstance(value, set) else value
    state = object.__getstate__(value) or {}
    state = (state[0] or {}) | state[1] if isinstance(state, tuple) else state
    return {re.sub(r"^_[A-Z]\w*?__", "__", n): plain(v, depth + 1) for n, v in state.items()}


def look_up(variables, name):
    for part in name.split("."):
        variables = variables[part]
    return variables
