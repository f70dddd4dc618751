from cardkit.questions import Dice, Question, Skill, block, find, predict

skill = Skill("dataclass_rules", "Say what a dataclass writes, and what it refuses", lessons=[10])

IMPORT = "from dataclasses import dataclass"
HINTS = "Python does not check type hints. A dataclass stores whatever it is given."
FROZEN = "`frozen=True` refuses every assignment to an instance variable."
INSIDE = "`frozen=True` only refuses assignments. A list inside the object can still change."


@skill.asks("predict")
def what_it_writes(dice: Dice) -> Question:
    kind, field = dice.counter()
    other = dice.pick("size", "price", "weight")
    one, two, default = dice.numbers(3)
    second = dice.pick(f"{one}", f"{one}, {default}", f"{one}, {two}")
    code = f"""
        {IMPORT}

        @dataclass
        class {kind}:
            {field}: int
            {other}: int = {default}

        a = {kind}({one})
        b = {kind}({second})
        print(a.{other}, b.{other})
        print(a == b, a is b)
    """
    return predict(
        code,
        "A dataclass writes a constructor that uses the default, and an `__eq__` that compares all "
        "values. Two calls still make two objects.",
        {
            "A dataclass writes `__eq__` for you. It compares the values.": code.replace(
                "@dataclass", "@dataclass(eq=False)"
            ),
            "Equal objects are still two objects. So `is` gives `False`.": code.replace(
                "a is b", "a == b"
            ),
            "The `__eq__` of a dataclass compares every value, also one with a default.": (
                code.replace("a == b", f"a.{field} == b.{field}")
            ),
        },
    )


@skill.asks("predict")
def hints_are_not_checked(dice: Dice) -> Question:
    kind, field = dice.counter()
    n = dice.randint(2, 9)
    given, times = dice.pick((f'"{n}"', 2), (f'"{n}"', 3), (f"{n}.5", 3))
    code = f"""
        {IMPORT}

        @dataclass
        class {kind}:
            {field}: int

        {kind.lower()} = {kind}({given})
        print({kind.lower()}.{field} * {times})
    """
    check = f"    if not isinstance(self.{field}, int): raise TypeError"
    checked = block(f"{field}: int", "def __post_init__(self):", check)
    return predict(
        code,
        HINTS + (" `*` repeats a string." if '"' in given else ""),
        {
            HINTS: code.replace(f"{field}: int", checked),
            "A type hint converts nothing. The value keeps the type that it had.": code.replace(
                f"({given})", f"(int({given}))"
            ),
        },
    )


@skill.asks("predict")
def frozen_or_not(dice: Dice) -> Question:
    kind, name = dice.holder()
    one, two = dice.numbers(2)
    it = kind.lower()
    frozen = "@dataclass(frozen=True)"
    mark = dice.pick(frozen, frozen, frozen, "@dataclass")
    assign = f"{it}.{name} = [{two}]"
    line = dice.pick(assign, assign, f"{it}.{name}.append({two})", f"{it}.{name}[0] = {two}")
    code = f"""
        {IMPORT}

        {mark}
        class {kind}:
            {name}: list[int]

        {it} = {kind}([{one}])
        try:
            {line}
        except Exception:
            print("refused")
        print({it}.{name})
    """
    refused = code.replace(mark, frozen).replace(line, assign)
    if mark != frozen:
        why = "Without `frozen=True`, a dataclass can change like any other object."
        return predict(code, why, {why: refused})
    if line == assign:
        return predict(code, FROZEN, {FROZEN: code.replace(mark, "@dataclass")})
    return predict(code, INSIDE, {INSIDE: refused})


@skill.asks("find")
def one_line_is_missing_something(dice: Dice) -> Question:
    kind, field = dice.counter()
    other = dice.pick("size", "price", "weight")
    one, two, three = sorted(dice.numbers(3))
    uses = [f"print(len({{a, b, {kind}({one}, {three})}}))", "print(a < b)"]
    note = dice.pick("", f'"""A {kind.lower()} that never changes."""')
    code = f"""
        {IMPORT}

        @dataclass(frozen=True, order=True)
        class {kind}:
            {block(note, f"{field}: int")}
            {other}: int
            def __post_init__(self):
                if self.{field} < 0:
                    raise ValueError("below zero")

        a = {kind}({one}, {three})
        b = {kind}({two}, {one})
        {block(*dice.mixed(uses))}
        try:
            {kind}(-1, {two})
        except ValueError:
            print("refused")
    """
    good, bad, why = dice.pick(
        dice.pick(
            ("frozen=True, ", "", "Only a frozen dataclass has a hash, and can be in a set."),
            (", order=True", "", "A dataclass writes `<` only with `order=True`."),
        ),
        (f"{other}: int", f"{other} = 0", "Only a line with a type hint makes a parameter."),
        (f"{field}: int", f"{field} = 0", "Only a line with a type hint makes a parameter."),
        ("__post_init__", dice.pick("check", "post_init"), "Python calls only `__post_init__`."),
    )
    wrong = {
        "This line is right: `frozen` is for the set, and `order` for `<`.": "@dataclass",
        "A name with a type hint is right. It becomes a parameter of the constructor.": ": int",
        "This name is right. Python calls it just after the values are stored.": "__post_init__",
        "This line is right. It runs if the class refuses -1, as it must.": 'print("refused")',
        "This line is right, and the class must allow it. Look at the class.": "print(",
        "This call is right: the class must take two values. Look at the class.": f"{kind}(",
    }
    goal = (
        f"`{kind}({field}, {other})` must raise `ValueError` if `{field}` is below 0. Its objects "
        "must be read-only, and work in a set and with `<`."
    )
    return find(code, good, bad, why, wrong, goal)
