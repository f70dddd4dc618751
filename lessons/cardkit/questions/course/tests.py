from dataclasses import replace

from cardkit.questions import (
    GAP,
    Dice,
    Question,
    Skill,
    Trial,
    block,
    break_with_lines,
    find,
    predict,
    write,
)
from cardkit.questions.course._parts import plain_class

skill = Skill("tests", "Write a test that passes on right code and fails on a bug", lessons=[7])

FROM_THE_RULE = "Take the expected value from the rule, and not from what the code gives."
AFTER_THE_ERROR = "Seeing the error is only half of the test. Also assert that nothing has changed."
AT_THE_LIMIT = "That passes with the bug too. Test the limit itself, and the number just below it."


RUN_TESTS = block(
    "for name, test in list(globals().items()):",
    '    if name.startswith("test_"):',
    "        test()",
)


def _price(dice: Dice) -> tuple[str, str, str, int, int, int]:
    """A rule, the function that keeps it, its name, and its limit and two results."""
    name, field = dice.pick(("fare", "age"), ("postage", "weight"), ("fee", "minutes"))
    limit, (low, high) = dice.randint(10, 60), sorted(dice.numbers(2))
    rule = (
        f"`{name}({field})` must return {low} if `{field}` is below {limit}, and otherwise {high}."
    )
    code = block(f"def {name}({field}):", f"    if {field} < {limit}:", f"        return {low}")
    return rule, block(code, f"    return {high}"), name, limit, low, high


def _store(dice: Dice) -> tuple[str, str, str, str, str, int]:
    """A rule, the class that keeps it, that class with a bug, and its words and limit."""
    kind, field = dice.counter()
    limit = dice.randint(5, 30)
    rule = (
        f"`{kind}(2)` starts with `{field}` at 2, and `add(n)` adds `n` to that. If there would be "
        f"more than {limit}, `add` raises `ValueError` and changes nothing."
    )
    refuse, add = '            raise ValueError("full")', f"        self.{field} += n"
    start = block(plain_class(kind, field), "    def add(self, n):")
    right = block(start, f"        if self.{field} + n > {limit}:", refuse, add)
    too_late = block(start, add, f"        if self.{field} > {limit}:", refuse)
    return rule, right, too_late, kind, field, limit


def _refused(kind: str, field: str, limit: int) -> tuple[list[str], str]:
    it = kind.lower()
    lines = [f"{it} = {kind}(0)", "with pytest.raises(ValueError):", f"    {it}.add({limit + 1})"]
    return lines, f"assert {it}.{field} == 0"


def _as_a_test(question: Question, rule: str) -> Question:
    task = "Write one or more lines with `assert`. They must pass on right code, and fail here."
    return replace(question, prompt=f"{rule} The code has a bug. {task}")


@skill.asks("break")
def catch_the_limit(dice: Dice) -> Question:
    rule, right, name, limit, low, high = _price(dice)
    bad, at, result = dice.pick((f"<= {limit}", limit, high), (f"< {limit - 1}", limit - 1, low))
    question = break_with_lines(
        rule,
        right.replace(f"< {limit}", bad),
        right,
        f"assert {name}({at}) == {result}",
        f"The bug shows only at {at}. There the rule says {result}.",
        {AT_THE_LIMIT: f"assert {name}({limit + 20}) == {high}"},
    )
    return _as_a_test(question, rule)


@skill.asks("break")
def catch_the_change(dice: Dice) -> Question:
    rule, right, too_late, kind, field, limit = _store(dice)
    lines, unchanged = _refused(kind, field, limit)
    question = break_with_lines(
        rule,
        block("import pytest", " ", too_late),
        block("import pytest", " ", right),
        block(*lines, unchanged),
        "The error is raised, but only after the number has changed.",
        {AFTER_THE_ERROR: block(*lines)},
    )
    return _as_a_test(question, rule)


@skill.asks("write")
def of_a_function(dice: Dice) -> Question:
    rule, right, name, limit, low, high = _price(dice)
    head = f"def test_{name}():"
    below, at = f"    assert {name}({limit - 1}) == {low}", f"    assert {name}({limit}) == {high}"
    versions = {
        "your test on right code": right,
        f"your test on code that is wrong at {limit}": right.replace("<", "<="),
        f"your test on code that is wrong at {limit - 1}": right.replace("<", "+ 1 <"),
    }
    return write(
        f"{rule} Write one test. It must pass on right code, and fail "
        "if the limit is one too high or one too low.",
        f"# We supply {name}: first a right one, then some with a bug.\n{GAP}",
        block(head, below, at),
        [Trial(block(code, RUN_TESTS), title=title) for title, code in versions.items()],
        "A limit has two sides. A good test has a value on each, as near as possible.",
        {
            AT_THE_LIMIT: block(head, f"    assert {name}({limit + 20}) == {high}"),
            f"That tests one side of the limit. Test {limit - 1} too.": block(head, at),
            f"That tests one side of the limit. Test {limit} too.": block(head, below),
            f"A test must pass on right code. {FROM_THE_RULE}": block(head, "    assert False"),
        },
    )


@skill.asks("write")
def of_an_error(dice: Dice) -> Question:
    rule, right, too_late, kind, field, limit = _store(dice)
    lines, unchanged = _refused(kind, field, limit)
    test = ["def test_too_many():", *(f"    {line}" for line in lines)]
    versions = {
        "your test on right code": right,
        "your test on code that raises no error": right.replace(
            'raise ValueError("full")', "return"
        ),
        "your test on code that adds first, and raises after": too_late,
    }
    return write(
        f"{rule} Write one test that adds too many. It must check that the error is raised, "
        f"and that `{field}` has not changed.",
        f"import pytest\n\n# We supply {kind}: first a right one, then some with a bug.\n{GAP}",
        block(*test, f"    {unchanged}"),
        [Trial(block(code, RUN_TESTS), title=title) for title, code in versions.items()],
        "Your test checks both promises: the error, and that nothing has changed.",
        {
            AFTER_THE_ERROR: block(*test),
            f"A test must pass on right code. {FROM_THE_RULE}": block(test[0], "    assert False"),
        },
    )


@skill.asks("find")
def the_wrong_test(dice: Dice) -> Question:
    rule, right, name, limit, low, high = _price(dice)
    values = dice.mixed([limit - 9, limit - 1, limit, limit + 1, limit + 20])
    asserts = {n: f"assert {name}({n}) == {low if n < limit else high}" for n in values}
    at = dice.pick(limit - 1, limit, limit, limit + 1)
    code = block(right, " ", *asserts.values(), 'print("all pass")')
    wrong = {
        "The rule asks for just this value. Check the others against the rule.": "assert",
        "The function keeps the rule. A test can be wrong too.": "    ",
    }
    bad = f"assert {name}({at}) == {high if at < limit else low}"
    return find(code, asserts[at], bad, FROM_THE_RULE, wrong, goal=rule)


@skill.asks("predict")
def which_tests_fail(dice: Dice) -> Question:
    _, right, name, limit, low, high = _price(dice)
    values = dice.mixed([limit - 1, limit, limit + 1])
    checks = [f"{name}({n}) == {dice.pick(low, high)}" for n in values]
    lines = block(*(dice.pick("assert ", "assert ", "") + check for check in checks[:2]))
    code = f"""
        {right}

        def test_{name}():
            {lines}
            print("passed", {name}({values[2]}))

        print({name}({values[0]}))
        test_{name}()
    """
    return predict(
        code,
        "Only a false `assert` fails a test. It raises `AssertionError`, and the test ends there.",
        {
            "Without `assert`, a comparison is calculated and thrown away. It cannot fail.": (
                code.replace(lines, block(*(f"assert {check}" for check in checks[:2])))
            ),
            "A false `assert` raises `AssertionError`. The lines after it do not run.": (
                code.replace("assert ", "")
            ),
        },
    )
