"""What a student sees from a check, run through a real IPython shell."""

import re
import sys

import pytest
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell

from cardkit import mode
from cardkit.checking import checks
from cardkit.checking.failures import CheckFailed
from cardkit.checking.limits import Stopped, time_limit
from cardkit.code import runs
from cardkit.pictures.guard import guarded

DIE = '''\
class Die:
    """A die."""
    def __init__(self, sides):
        if sides < 1:
            print("too few")
        self.sides = sides
    def __str__(self):
        return f" d{self.sides}"
    def half(self):
        return self.sides / 0 * 2
'''


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checks, "SECONDS", 0.2)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))

    runs.watch()

    def run(answer, body, cell=None, options=""):
        shell.run_cell("import cardkit", store_history=True)
        shell.run_cell(answer, store_history=True, cell_id=cell)
        check = f'@cardkit.check("It works", hint="Look again."{options})\ndef _(t):\n    {body}'
        error = shell.run_cell(check, store_history=True).error_in_exec
        assert error is None or isinstance(error, CheckFailed)
        return str(error or "")

    yield run
    InteractiveShell.clear_instance()


def test_a_failure_shows_what_ran_with_spaces_made_visible(run):
    assert run(DIE, "t.equal('str(Die(6))', ' d6'); t.equal('str(Die(10))', 'd10')") == (
        "✗ It works\n"
        "    cause       Line 8: your text differs only in its spaces, "
        "and this line put it together.\n"
        '                in Die.__str__:  return f" d{self.sides}"\n'
        "    you ran     str(Die(10))\n"
        "    you got     '·d10'   (4 characters)\n"
        "    we wanted   'd10'   (3 characters)\n"
        "    hint        Look again."
    )


def test_an_exception_shows_the_students_own_line(run):
    failure = run(DIE, "t.run('die = Die(6)'); t.run('die.half()')")
    assert "die = Die(6)\n" in failure
    assert "line 10 in Die.half:  return self.sides / 0 * 2" in failure


def test_a_printed_error_is_told_from_a_raised_one(run):
    assert "printing is not raising" in run(DIE, "t.raises('Die(0)', ValueError, 'too few')")


def test_not_started_is_calm_for_a_student_and_fails_under_a_grader(run, capsys, monkeypatch):
    assert run("pass", "t.run('Die(6)')") == ""
    assert "not started: Die is not defined" in capsys.readouterr().out
    monkeypatch.setattr(mode, "current", mode.NBGRADER)
    assert "not started" in run("pass", "t.run('Die(6)')")


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ("while True: pass", "time limit"),
        ("while True: print('x' * 999)", "output limit"),
        ("while True:\n  try: x = 1\n  except: pass", "time limit"),
        ("while True:\n  try: input()\n  except: pass", "catch EOFError"),
        (
            "while True:\n  try:\n   while 1:\n    try: input()\n    except: pass\n  except: pass",
            "catch EOFError",
        ),
        ("f()", "depth limit"),
        ("raise SystemExit", "exit()"),
    ],
)
def test_endless_code_is_stopped(run, body, limit):
    assert limit in run(f"def f():\n {body}", "t.run('f()')")


def test_code_that_catches_the_stop_and_returns_does_not_pass(run):
    answer = "def f():\n try:\n  while True: pass\n except: return 1"
    assert "time limit" in run(answer, "t.equal('f()', 1)")


def test_a_time_limit_ends_with_its_block():
    before = sys.gettrace()
    with pytest.raises(Stopped), time_limit(0.01):
        while True:
            pass
    assert sys.gettrace() is before


def test_an_object_that_equals_everything_does_not_pass(run):
    assert run("class A:\n def __eq__(self, other): return True", "t.equal('A()', 3)")


def test_a_hidden_built_in_does_not_break_the_check(run):
    assert run("list = [1]\nlen = 5", "t.equal('len(list(\"ab\"))', len(list('ab')))") == ""


def test_a_kept_input_function_is_scripted_too(run):
    answer = "def ask(read=input):\n return read('n? ')"
    assert run(answer, "t.require(t.talk('ask()', ['3']).value == '3')") == ""


def test_style_rules(run):
    assert "no docstring on Die.half (line 9)\n" in run(DIE, "t.docstrings('Die')")
    assert "you got     2 on line 10" in run(DIE, "t.named_numbers('Die')")
    fine = '''
class Die:
    """A die."""
    SIDES = 6
    @property
    def top(self):
        """The top."""
        def inner(by=2): return -1
        return f"{self.SIDES:>2}"
    @top.setter
    def top(self, value=3): self._top = True
'''
    assert run(fine, "t.docstrings('Die'); t.named_numbers('Die')") == ""


@pytest.mark.parametrize("body", ['"""A die."""', 'def roll(self):\n  """Roll."""\n  pass'])
def test_an_empty_class_earns_no_style_points(run, monkeypatch, body):
    monkeypatch.setattr(mode, "current", mode.NBGRADER)
    assert "no working code" in run(f"class Die:\n {body}", "t.named_numbers('Die')")


def test_fields_are_found_in_slots_and_under_mangled_names(run):
    answer = "class A:\n __slots__ = ('__x', 'y')\n def __init__(self): self.__x = 1"
    assert run(answer, "t.require(t.fields('A()') == {'_A__x': 1})") == ""


def test_a_slip_comes_first_and_takes_the_place_of_the_hint(run):
    assert run("\n\n" + DIE.replace("__init__", "__int__"), "t.run('Die(6)')") == (
        "✗ It works\n"
        "    cause       Line 5: `__int__` should be `__init__`, so Python never runs it.\n"
        "                in Die:  def __int__(self, sides):\n"
        "    you ran     Die(6)\n"
        "    you got     TypeError: Die() takes no arguments"
    )


def test_an_unrecognised_crash_shows_the_calling_lines_and_no_stock_hint(run):
    answer = DIE + "def roll():\n    return Die(6).half()"
    failure = run(answer, "t.run('roll()')")
    assert failure.endswith(
        "0 * 2\n                called from line 12 in roll:  return Die(6).half()"
    )
    assert "Divide." in run(answer, "t.run('roll()', hint='Divide.')")
    assert "Look again" in run(answer, "t.run('roll()')", options=", expects=ZeroDivisionError")
    caught = "try: roll()\n    except Exception as error: t.crashed(error); t.fail('no roll')"
    assert re.findall(r"(?m)^    (\w+ ?\w*)", run(answer, caught)) == [
        "it crashed",
        "you got",
        "at ",
    ]


@pytest.mark.parametrize(
    "body", ["t.run('Die(6).roll()')", "t.run('refuse()')", "t.raises('Die(6).half()', ValueError)"]
)
def test_the_hint_stays_for_what_is_unwritten_or_wrongly_refused(run, body):
    assert "Look again" in run(DIE + "def refuse():\n    raise ValueError('no')", body)


def test_the_lines_that_ran_can_be_pasted(run):
    body = (
        "t.run('die = Die(6)'); [t.run('die.sides += 1') for _ in 'abc']; t.equal('die.sides', 0)"
    )
    lines = re.search(r"(?s)you ran\s+(.*)\n +you got", run(DIE, body))[1]
    assert get_ipython().run_cell(lines).result == 9


@pytest.mark.parametrize("cell", ["answer", None])
@pytest.mark.parametrize(
    ("later", "said"),
    [
        (DIE.replace("half(self):", "half(self)"), "Line 9: a line that starts with `def`"),
        ("import randon\n" + DIE, "Line 1: `randon` should be `random`"),
        (DIE + "    SIDES = 1 / 0", "its cell stopped with ZeroDivisionError"),
    ],
)
def test_a_class_whose_cell_fails_is_neither_not_started_nor_ticked(run, later, said, cell):
    assert said in run(later, "t.run('Die(6)')", cell)
    assert run(DIE, "t.run('Die(6)')", cell) == ""
    assert run("def roll():\n    return Die(6)", "t.run('roll()')", cell and "other") == ""
    for body in ("t.run('Die(6)')", "t.run('roll()')", "t.named_numbers('Die')"):
        failure = run(later, body, cell)
        assert said in failure and "an old Die" in failure
    assert run("pass", "t.equal('1 + 1', 2)") == ""
    assert run(DIE, "t.run('roll()')", cell) == ""


def test_an_overwritten_class_does_not_tick_but_a_failed_demo_or_scratch_cell_does(run):
    body = "t.run('Die(6)')"
    assert run(DIE + "Die(6).half()", body, "answer") == ""
    assert "holds other code now" in run("print(1)", body, "answer")
    assert "`die` should be `Die`" in run(DIE.replace("Die", "die"), body, "answer")
    assert run(DIE, body, "elsewhere") == ""
    assert run("class Die", body, "scratch") == ""


def test_widgets_and_saved_runs_name_the_cause(run, capsys):
    run(DIE.replace("self.sides = sides", "sides = sides"), "pass")
    said = "Line 6: `sides` needs `self.` in front of it."
    assert guarded(lambda: str(get_ipython().user_ns["Die"](6))).startswith(said)
    get_ipython().run_cell("cardkit.save_run('print(Die(6))')")
    assert said in capsys.readouterr().out
    run("class Game\n    pass", "pass")
    get_ipython().run_cell("cardkit.save_run('Game()')")
    assert "must end with a colon" in capsys.readouterr().out


def test_a_saved_run_can_be_limited_in_steps(run, capsys, tmp_path):
    run("pass", "pass")
    for rounds, saved in ((500, False), (5, True)):
        code, file = f"for n in range({rounds}): pass", tmp_path / "run.txt"
        get_ipython().run_cell(f"cardkit.save_run({code!r}, file={str(file)!r}, most_steps=100)")
        assert file.exists() == saved != ("after 100 steps" in capsys.readouterr().out)


def test_an_overwritten_function_matters_only_to_code_that_uses_it(run):
    run("def half(): pass\ndef sides(): pass\nclass Base: pass", "pass", "scratch")
    run("print(1)", "pass", "scratch")
    assert run(DIE, "t.run('Die(6).half')", "answer") == ""
    assert "an old Base" in run(DIE.replace("Die:", "Die(Base):"), "t.run('Die(6)')", "answer")


def test_the_count_of_steps_does_not_depend_on_what_a_library_has_cached():
    def steps():
        with (limit := time_limit(10)):
            re.match("a pattern that is (new|cached)", "")
        return limit.steps

    assert steps() == steps() > 0
