from cardkit.questions import GAP, Dice, Question, Skill, block, order, predict
from cardkit.questions.course._parts import FAMILIES, MEASURES, plain_class

skill = Skill("super_calls", "Build on the superclass with `super()`", lessons=[6])

NOT_BY_ITSELF = (
    "If a subclass has its own `__init__`, that of the superclass does not run by itself. "
    "`super().__init__(...)` runs it."
)
SAME_OBJECT = "`super()` is not a new object. The superclass's method works on the same `self`."


@skill.asks("order")
def a_constructor(dice: Dice) -> Question:
    base, sub, _ = dice.choice(FAMILIES)
    old, new = dice.sample(MEASURES, 2)
    more = dice.randint(2, 9)
    head, up = f"def __init__(self, {old}, {new}):", f"    super().__init__({old})"
    store, change = f"    self.{new} = {new}", f"    self.{old} += {more}"
    another, with_self = f"{base}({old})", f"super().__init__(self, {old})"
    extra = dice.pick(another, with_self)
    too_early = (
        f"`self.{old}` exists only after `super().__init__({old})`, which never runs by itself."
    )
    if extra == another:
        too_early += f" `{another}` would make another object, and not set up this one."
    return order(
        f"`{sub}({old}, {new})` stores both values, and then adds {more} to its `{old}`.",
        f"{plain_class(base, old)}\n\nclass {sub}({base}):\n    {GAP}",
        block(head, up, store, change),
        extra,
        [f"thing = {sub}(10, 3)\nprint(thing.{old}, thing.{new})"],
        f"`super().__init__` must run first, since it makes `self.{old}`.",
        {
            too_early: block(head, change, up, store),
            "`super()` passes `self` for you. Do not write it.": block(head, f"    {with_self}")
            if extra == with_self
            else block(head, up, store, change),
        },
    )


@skill.asks("order")
def a_method(dice: Dice) -> Question:
    kind, field = dice.counter()
    limit = dice.randint(3, 9)
    head, up = "def add(self, n):", "    super().add(n)"
    check = block(f"    if n > {limit}:", '        raise ValueError("too many")')
    code = f"""
        {plain_class(kind, field)}
            def add(self, n):
                self.{field} += n

        class Small{kind}({kind}):
            {GAP}
    """
    trial = f"""
        small = Small{kind}(0)
        try:
            small.add(N)
        except ValueError:
            print("refused")
        print(small.{field})
    """
    return order(
        f"In a `Small{kind}`, `add(n)` raises `ValueError` and changes nothing if `n` is above "
        f"{limit}. For any other `n`, it does the same as `add` in `{kind}`.",
        code,
        block(head, check, up),
        "self.add(n)",
        [trial.replace("(N)", f"({n})") for n in (limit, limit + 1)],
        "The subclass does its own part, and leaves the rest to `super().add(n)`.",
        {
            "`self.add` is this same method, so it calls itself for ever. Use `super().add`.": (
                block(head, check, "    self.add(n)")
            ),
            "Check first. After `super().add(n)`, the object has changed.": block(head, up, check),
            "The superclass's method does not run by itself. Call it, outside the `if`.": (
                block(head, check)
            ),
        },
    )


@skill.asks("predict")
def two_constructors(dice: Dice) -> Question:
    base, sub, _ = dice.choice(FAMILIES)
    both, only = dice.sample(MEASURES, 2)
    one, two, three = dice.numbers(3)
    up, own = "super().__init__()", f"self.{both} = {three}"
    lines = dice.pick([up, own], [own, up], [own])
    code = f"""
        class {base}:
            def __init__(self):
                self.{both} = {one}
                self.{only} = {two}

        class {sub}({base}):
            def __init__(self):
                {block(*lines)}

        thing = {sub}()
        print(thing.{both})
        print(thing.{only})
    """
    if up not in lines:
        return predict(code, NOT_BY_ITSELF, {NOT_BY_ITSELF: code.replace(own, block(up, own))})
    why = f"There is one object, with one `{both}`. The assignment that runs last wins."
    return predict(
        code,
        why,
        {
            why: code.replace(block(*lines), block(*lines[::-1])),
            SAME_OBJECT: code.replace(up, f"{base}()"),
        },
    )


@skill.asks("predict")
def up_the_chain(dice: Dice) -> Question:
    top, middle, bottom = dice.choice(FAMILIES)
    name = dice.choice(MEASURES)
    one, more = dice.numbers(2)
    plus, times = dice.mixed([f"+ {more}", f"* {dice.pick(2, 3, 10)}"])
    low = f"super().{name}() {times}"
    code = f"""
        class {top}:
            def {name}(self):
                return {one}

        class {middle}({top}):
            def {name}(self):
                return super().{name}() {plus}

        class {bottom}({middle}):
            def {name}(self):
                return {low}

        print({middle}().{name}(), {bottom}().{name}())
    """
    why = f"`super()` goes up one class: from `{bottom}` to `{middle}`, and from there to `{top}`."
    return predict(code, why, {why: code.replace(low, f"{top}.{name}(self) {times}")})


@skill.asks("predict")
def on_the_same_object(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, n = dice.numbers(2)
    up, own = "super().add(n)", f"self.{field} *= {dice.pick(2, 3, 10)}"
    lines = dice.pick([up, own], [own, up], [own])
    code = f"""
        {plain_class(kind, field)}
            def add(self, n):
                self.{field} += n

        class Lucky{kind}({kind}):
            def add(self, n):
                {block(*lines)}

        lucky = Lucky{kind}({start})
        lucky.add({n})
        print(lucky.{field})
    """
    if up in lines:
        other = code.replace("super()", f"{kind}(0)")
        in_order = "The superclass's `add` runs exactly where `super().add(n)` is written."
        turned = code.replace(block(*lines), block(*lines[::-1]))
        return predict(code, f"{SAME_OBJECT} {in_order}", {SAME_OBJECT: other, in_order: turned})
    why = "The subclass's `add` runs in place of the other. Only `super()` would run that too."
    return predict(code, why, {why: code.replace(own, block(up, own))})
