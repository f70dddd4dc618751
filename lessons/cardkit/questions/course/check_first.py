from collections.abc import Callable

from cardkit.questions import GAP, Dice, Question, Skill, block, order, predict, write

skill = Skill("check_first", "Check first, then change the object", lessons=[1, 4])

NO_UNDO = "`raise` does not undo the lines before it. Check first, and change the object after."
ONLY_PRINTS = "`print` only shows a message, and the method goes on. `raise` stops it."
STOPS = "`raise` ends the method at once. The lines after it do not run."

# A method's name, what it does, when it refuses, its test, its change, and an `n` at its limit.
_Rule = tuple[str, str, str, str, str, int]


def _rules_to_order(field: str, start: int, dice: Dice) -> list[_Rule]:
    limit = dice.randint(10, 20)
    return [
        ("add", f"adds `n` {field}", f"there would be more than {limit}",
         f"self.{field} + n > {limit}", "+=", limit - start),
        ("take", f"takes `n` {field} away", f"there are fewer than `n` {field}",
         f"n > self.{field}", "-=", start),
        ("set_to", f"sets `{field}` to `n`", f"`n` is above {limit}", f"n > {limit}", "=", limit),
    ]  # fmt: skip


def _rules_to_write(field: str, start: int, dice: Dice) -> list[_Rule]:
    """Other rules, so that the lines to order never show what to write."""
    low, times = dice.randint(2, start - 2), dice.randint(3, 6)
    return [
        ("remove", f"takes `n` {field} away", f"fewer than {low} would be left",
         f"self.{field} - n < {low}", "-=", start - low),
        ("multiply", f"multiplies `{field}` by `n`", f"the result would be above {start * times}",
         f"self.{field} * n > {start * times}", "*=", times),
        ("grow_to", f"sets `{field}` to `n`", f"that would make `{field}` smaller",
         f"n < self.{field}", "=", start),
    ]  # fmt: skip


def _task(
    dice: Dice, rules: Callable[[str, int, Dice], list[_Rule]]
) -> tuple[str, str, list[str], list[str]]:
    """A prompt, a class with a gap, the lines of the method, and the trials."""
    kind, field = dice.counter()
    start = dice.randint(4, 8)
    name, does, refused, test, change, last = dice.choice(rules(field, start, dice))
    prompt = f"`{name}(n)` {does}. If {refused}, it raises `ValueError` and changes nothing."
    code = f"""
        class {kind}:
            def __init__(self, {field}):
                self.{field} = {field}

            {GAP}
    """
    lines = [
        f"def {name}(self, n):",
        f"    if {test}:",
        '        raise ValueError("not allowed")',
        f"    self.{field} {change} n",
    ]
    it = kind.lower()
    near = [(start, last - 1), (start, last + 1), (start, last), (start + 1, last)]
    trials = [
        f"""
        {it} = {kind}({first})
        try:
            {it}.{name}({n})
        except ValueError:
            print("refused")
        print({it}.{field})
        """
        for first, n in [*near, (start + 1, last + 1), (2, 30)]
    ]
    return prompt, code, lines, trials


def _beliefs(lines: list[str]) -> dict[str, str]:
    head, test, refuse, change = lines
    return {
        NO_UNDO: block(head, change, test, refuse),
        ONLY_PRINTS: block(head, test, '        print("not allowed")', change),
        f"{STOPS} Put the change outside the `if`.": block(head, test, refuse, "    " + change),
    }


@skill.asks("order")
def order_the_method(dice: Dice) -> Question:
    prompt, code, lines, trials = _task(dice, _rules_to_order)
    why = "The check comes first. So when the method raises, nothing has changed yet."
    return order(prompt, code, block(*lines), 'print("not allowed")', trials, why, _beliefs(lines))


@skill.asks("write")
def write_the_method(dice: Dice) -> Question:
    prompt, code, lines, trials = _task(dice, _rules_to_write)
    why = "When your method raises, the object is as it was before."
    return write(f"Write the method. {prompt}", code, block(*lines), trials, why, _beliefs(lines))


@skill.asks("predict")
def what_is_left(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, limit = dice.randint(1, 5), dice.randint(4, 7)
    one, two = dice.numbers(2)
    refuse = dice.pick('raise ValueError("no")', 'raise ValueError("no")', 'print("no")')
    check, change = block(f"if n > {limit}:", f"    {refuse}"), f"self.{field} += n"
    body = block(*dice.mixed([check, change]))
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self):
                self.{field} = {start}
            def add(self, n):
                {body}

        {it} = {kind}()
        for n in [{one}, {two}]:
            try:
                {it}.add(n)
            except ValueError:
                print("refused")
        print({it}.{field})
    """
    guarded = block(check, "else:", f"    {change}")
    if "print" in refuse:
        return predict(code, ONLY_PRINTS, {ONLY_PRINTS: code.replace(body, guarded)})
    first = body.startswith("if")
    return predict(
        code,
        f"The check comes {'before' if first else 'after'} the change. So a refused number is "
        f"{'not' if first else 'still'} added.",
        {NO_UNDO: code.replace(body, guarded), STOPS: code.replace(body, block(change, check))},
    )


@skill.asks("predict")
def two_checks(dice: Dice) -> Question:
    kind, a, b = dice.pick(("Room", "width", "length"), ("Seat", "row", "place"), ("Dot", "x", "y"))
    limit = dice.randint(5, 7)
    old_a, old_b = dice.numbers(2, 1, 2)
    good, bad = dice.randint(3, limit), dice.randint(limit + 1, 12)
    new_a, new_b = dice.mixed([good, bad])
    check_a, check_b = (block(f"if {n} > {limit}:", '    raise ValueError("no")') for n in (a, b))
    set_a, set_b = f"self.{a} = {a}", f"self.{b} = {b}"
    body = dice.pick(
        block(check_a, set_a, check_b, set_b),
        block(check_b, set_b, check_a, set_a),
        block(set_a, check_a, check_b, set_b),
        block(check_a, check_b, set_a, set_b),
    )
    it = kind.lower()
    code = f"""
        class {kind}:
            def change(self, {a}, {b}):
                {body}

        {it} = {kind}()
        {it}.change({old_a}, {old_b})
        try:
            {it}.change({new_a}, {new_b})
        except ValueError:
            print({it}.{a}, {it}.{b})
    """
    return predict(
        code,
        "The lines before the `raise` have run, and their changes stay. The later lines have not.",
        {
            NO_UNDO: code.replace(body, block(check_a, check_b, set_a, set_b)),
            STOPS: code.replace(body, block(set_a, set_b, check_a, check_b)),
        },
    )
