from cardkit.questions import Dice, Question, Skill, block, find, predict
from cardkit.questions.course._parts import class_line

skill = Skill("self_or_local", "Tell `self.x` from a plain `x`", lessons=[1, 11])

LOCAL = "Without `self.`, `{}` is a local variable. It is gone when the method ends."
STORED = "`self.{0} = ...` stores the value in the object. It is still there after the method ends."


@skill.asks("find")
def lost_self(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, more, new = dice.numbers(3)
    methods = [
        block("def add(self, n):", f"    self.{field} = self.{field} + n"),
        block(f"def restart(self, {field}):", f"    self.{field} = {field}"),
        block(f"def has(self, {field}):", f"    return self.{field} == {field}"),
    ]
    first, second, third = dice.mixed(methods)
    it = kind.lower()
    code = f"""
        {class_line(dice, kind)}
            def __init__(self):
                self.{field} = {start}
            {first}
            {second}
            {third}

        {it} = {kind}()
        {it}.add({more})
        print({it}.{field}, {it}.has({new}))
        {it}.restart({new})
        print({it}.{field})
    """
    good, bad, why = dice.pick(
        (f"self.{field} = {start}", f"{field} = {start}", LOCAL.format(field)),
        (f"self.{field} = self.", f"{field} = self.", LOCAL.format(field)),
        (f"self.{field} + n", f"{field} + n", f"`add` has no variable called just `{field}`."),
        (f"self.{field} = {field}", f"{field} = self.{field}", "This changes only the parameter."),
        (f"self.{field} ==", f"{field} ==", "This compares the parameter with itself."),
    )
    wrong = {
        f"This line is right. In the class, check each `{field}` and `self.{field}`.": "print(",
        "A parameter may have the name of an attribute. They are two variables.": f", {field}):",
        "This line is right: it has `self.` wherever it means the object's value.": "self.",
    }
    goal = (
        f"`add(n)` adds `n` {field}. `restart({new})` sets the number of {field} to {new}. "
        f"`has({new})` must be `True` only if there are exactly {new}."
    )
    return find(code, good, bad, why, wrong, goal)


@skill.asks("predict")
def stored_or_not(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, more, times = dice.randint(2, 9), dice.randint(1, 5), dice.randint(2, 3)
    lines = [f"self.{field} + n", f"self.{field} * {times}"]
    add, grow = (f"{dice.pick('', 'self.')}{field} = {line}" for line in lines)
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self, {field}):
                self.{field} = {field}
            def add(self, n):
                {add}
            def grow(self):
                {grow}

        {it} = {kind}({start})
        {block(*dice.mixed([f"{it}.add({more})", f"{it}.grow()"]))}
        print({it}.{field})
    """
    return predict(
        code,
        f"Only a line that starts with `self.{field} =` changes the object.",
        {
            LOCAL.format(field): code.replace(f" {field} = self", f" self.{field} = self"),
            STORED.format(field): code.replace(f"self.{field} = self", f"{field} = self"),
        },
    )


@skill.asks("predict")
def parameter_of_the_same_name(dice: Dice) -> Question:
    kind, field = dice.counter()
    start, given = dice.numbers(2)
    left, right = dice.pick((f"self.{field}", field), (field, f"self.{field}"))
    line = dice.pick(f"{left} = {right}", f"{left} += {right}", f"{field} += 1")
    back = f"return {dice.pick(field, 'self.' + field)}"
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self):
                self.{field} = {start}
            def change(self, {field}):
                {line}
                {back}

        {it} = {kind}()
        result = {it}.change({given})
        print(result, {it}.{field})
    """
    return predict(
        code,
        f"`{field}` is the parameter, and starts as {given}. `self.{field}` is another variable, "
        f"and starts as {start}. `{line}` changes only `{line.split()[0]}`.",
        {
            f"A parameter does not fill the attribute of the same name. `{field}` and "
            f"`self.{field}` are two variables.": code.replace(
                line,
                block(
                    f"self.{field} = {field}", line, f"{field} = self.{field} = {line.split()[0]}"
                ),
            ),
            "An assignment changes the variable on its left side, and only that one.": (
                code.replace(f"{left} = {right}", f"{right} = {left}")
            ),
        },
    )


@skill.asks("predict")
def in_the_constructor(dice: Dice) -> Question:
    kind, field = dice.counter()
    other = dice.pick("size", "limit", "price")
    one, two, more = dice.numbers(3)
    target = dice.pick(other, f"self.{other}", f"self.{other}")
    later = dice.pick(f"{field} = {field} + {more}", f"{field} = {more}")
    store = f"self.{field} = {field}"
    lines = dice.mixed([store, later])
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self, {field}, {other}):
                {block(*lines)}
                {target} = {other}

        {it} = {kind}({one}, {two})
        print({it}.{field})
        print({it}.{other})
    """
    why = f"`{store}` stores the value that `{field}` has at that moment."
    return predict(
        code,
        why if target != other else f"{why} `{other} = {other}` stores nothing in the object.",
        {
            f"A parameter is not stored by itself. Only `self.{other} = {other}` stores it.": (
                code.replace(f" {other} = {other}", f" self.{other} = {other}")
            ),
            f"The lines run in order. {why}": code.replace(block(*lines), block(*lines[::-1])),
        },
    )
