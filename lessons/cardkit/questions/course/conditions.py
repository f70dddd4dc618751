from cardkit.questions import Dice, Question, Skill, break_it, predict

skill = Skill("conditions", "Find the value at which a condition is wrong", lessons=[1, 7])

MIDDLE = "A value from the middle does not test a limit. Try each limit, and its neighbours."
OTHER_LIMIT = "The code is right at this limit. Test the other limit too."
OR_TRAP = "`or` joins two whole conditions. A number alone, such as `{}`, always counts as true."
THINGS = (("Lift", "weight"), ("Ticket", "age"), ("Room", "size"), ("Car", "speed"))


@skill.asks("break")
def two_limits(dice: Dice) -> Question:
    kind, field = dice.choice(THINGS)
    low, high = dice.randint(5, 30), dice.randint(50, 90)
    code = f"""
        class {kind}:
            def __init__(self, {field}):
                if {field} < {low} or {field} > {high}:
                    raise ValueError("not allowed")
                self.{field} = {field}
    """
    good, bad, at, other = dice.pick(
        (f"< {low}", f"<= {low}", low, high),
        (f"> {high}", f">= {high}", high, low),
        (f"< {low}", f"< {low - 1}", low - 1, high),
        (f"> {high}", f"> {high + 1}", high + 1, low),
    )
    return break_it(
        f"`{kind}` must accept each `{field}` from {low} to {high}, both included, and no other.",
        code,
        good,
        bad,
        call=f"{kind}({{}}).{field}",
        between=(0, 100),
        inputs=[at],
        why=f"`{field} {bad}` should be `{field} {good}`. The two differ only at {at}.",
        wrong={MIDDLE: range(low + 2, high - 1), OTHER_LIMIT: other},
    )


@skill.asks("break")
def steps(dice: Dice) -> Question:
    name, field, top, middle, bottom = dice.pick(
        ("medal", "points", "gold", "silver", "none"),
        ("size", "weight", "large", "medium", "small"),
        ("weather", "degrees", "hot", "warm", "cold"),
    )
    low, high = dice.randint(10, 25), dice.randint(30, 45)
    code = f"""
        def {name}({field}):
            if {field} >= {high}:
                return "{top}"
            if {field} >= {low}:
                return "{middle}"
            return "{bottom}"
    """
    at, other = dice.mixed([low, high])
    bad = dice.pick(f"> {at}", f"> {at - 2}")
    return break_it(
        f'{high} or more is "{top}". Less than {low} is "{bottom}". The rest is "{middle}".',
        code,
        f">= {at}",
        bad,
        call=f"{name}({{}})",
        between=(0, 60),
        inputs=[at, at - 1],
        why=f"`{field} {bad}` should be `{field} >= {at}`. The two differ for only one number.",
        wrong={MIDDLE: range(low + 2, high - 1), OTHER_LIMIT: other},
    )


@skill.asks("break")
def one_of_two(dice: Dice) -> Question:
    field = dice.pick("floor", "seat", "day", "room")
    one, two = sorted(dice.numbers(2, 1, 30))
    good = f"{field} != {one} and {field} != {two}"
    code = f"""
        def is_open({field}):
            if {good}:
                return True
            return False
    """
    first, second = dice.mixed([one, two])
    return break_it(
        f"{field.title()} {one} and {field} {two} are closed. Every other {field} is open.",
        code,
        good,
        f"{field} != {first} and {second}",
        call="is_open({})",
        between=(1, 31),
        inputs=[second],
        why=f"`and {second}` does not compare anything: a number that is not 0 counts as true.",
        wrong={
            f"This one is compared with `{field}`. Is the other number compared too?": first,
            "The code is right for the open ones. Try those that the rule names.": 31,
        },
    )


@skill.asks("predict")
def count_the_matches(dice: Dice) -> Question:
    one, two, *others = dice.numbers(5)
    whole = f"n == {one} or n == {two}"
    test = dice.pick(whole, f"n == {one} or {two}", f"n in ({one}, {two})")
    code = f"""
        total = 0
        for n in {dice.mixed([one, two, *others[: dice.randint(1, 2)]])}:
            if {test}:
                total += n
        print(total)
    """
    trap = test.endswith(f"or {two}")
    return predict(
        code,
        OR_TRAP.format(two) if trap else f"`{test}` is true for {one} and for {two} only.",
        {
            OR_TRAP.format(two): code.replace(test, whole),
            f"Here `n` is really compared with both numbers. The trap is `n == {one} or {two}`.": (
                code.replace(test, f"n == {one} or {two}")
            ),
        },
    )


@skill.asks("predict")
def at_the_limits(dice: Dice) -> Question:
    low, high = dice.randint(2, 9), dice.randint(12, 20)
    below, above = dice.pick("<", "<="), dice.pick(">", ">=")
    code = f"""
        def check(n):
            if n {below} {low} or n {above} {high}:
                raise ValueError("not allowed")

        for n in {[low - 1, low, dice.randint(10, 11), high, high + 1]}:
            try:
                check(n)
                print(n)
            except ValueError:
                pass
    """
    return predict(
        code,
        "A number is printed only if `check` does not raise. `<=` and `>=` are true at the limit "
        "itself. `<` and `>` are not.",
        {
            "`<=` and `>=` are true at the limit itself. So `check` raises there.": (
                code.replace("<=", "<").replace(">=", ">")
            ),
            "`<` and `>` are false at the limit itself. So `check` does not raise there.": (
                code.replace("< ", "<= ").replace("> ", ">= ")
            ),
        },
    )
