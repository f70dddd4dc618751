import ast
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit.code.mutants import Change, mutants
from cardlab.audit.specimens import entry_for


@pytest.mark.parametrize(
    ("source", "kind", "wanted"),
    [
        ("a < b <= c", "boundary", ["a <= b <= c", "a < b < c"]),
        ("a not  in b", "comparison", ["a in b"]),
        ("'♠' in (b)", "comparison", ["'♠' not in (b)"]),
        ("(a  # not ==\n == b)", "comparison", ["(a  # not ==\n != b)"]),
        ("f('♣♢', True)", "constant", ["f('XX', True)", "f('♣♢', False)"]),
        ("é = 21", "constant", ["é = 22", "é = 20"]),
        ("f('two words', f'{a}b')", "constant", []),
        ("f(f'{a + b}')", "operator", ["f(f'{a - b}')"]),
        ("a += -b", "operator", ["a -= -b", "a += b"]),
        ("min(a or b)", "operator", ["max(a or b)", "min(a and b)"]),
        ("if a or b: pass", "negated condition", ["if not (a or b): pass"]),
        ("while not a: pass", "negated condition", ["while a: pass"]),
        ("[a for a in b if a]", "negated condition", ["[a for a in b if not (a)]"]),
        ("a = f(\n  b)\nc()", "dropped statement", ["pass\nc()", "a = f(\n  b)\npass"]),
        ("%time f()\na = b", "dropped statement", ["%time f()\npass"]),
    ],
)
def test_each_kind_of_change(source, kind, wanted):
    assert [m.source for m in mutants("cell", source) if m.kind == kind] == wanted


def test_docstrings_annotations_and_imports_are_left_alone():
    assert mutants("cell", '"Word"\nimport a\ndef f(b: "B") -> L[1]:\n    """Word"""\n') == []


def test_a_change_keeps_its_name_when_other_lines_move():
    source = "class A:\n    def f(self):\n        a()\n        b()\n        a()\n"
    names = [m.change for m in mutants("cell", source)]
    assert names[0] == Change("cell", "A.f", "a()", "pass")
    assert names[2] == Change("cell", "A.f", "a()", "pass", nth=2)
    assert set(names) < {m.change for m in mutants("cell", "# New\na()\n" + source)}


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "0", "2.5", "True", "'♡'", "f'{a + 1}é'"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({} < {})", "({}\n+ {})", "(not {} or {})", "max({}, -({}))"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_changes_are_distinct_programs_with_distinct_names(expression):
    source = f"b = {expression}"
    found = mutants("cell", source)
    programs = {ast.dump(ast.parse(text)) for text in [source, *(m.source for m in found)]}
    assert len(programs) - 1 == len({m.change for m in found}) == len(found) > 0


@given(st.text("a'\"\\\t\x7f♠🂡\u200b", min_size=1))
def test_the_printed_entry_reads_back_as_the_same_change(line):
    change = Change("cell", "A.f", line, "pass", nth=2)
    (entry,) = tomllib.loads(entry_for(change))["change"]
    assert entry.pop("reason") == ""
    assert Change(**entry) == change
