from cardkit.questions import Dice, Question, Skill, block, find, predict
from cardkit.questions.course._parts import class_line

skill = Skill("in_place", "Tell changing a list from getting a new value", lessons=[2, 3])

GIVES_NONE = "`{}` changes the list itself, and returns `None`."
LOOKS = "`[...]` only looks at an item. The item stays in the list."
POP_END = "`pop()` takes the last item. `pop(0)` takes the first."
POP_REMOVES = "`pop` returns an item, and also removes it from the list."


@skill.asks("predict")
def look_or_take(dice: Dice) -> Question:
    _, name = dice.holder()
    first, second = dice.sample([".pop()", ".pop(0)", "[0]", "[-1]", ".pop()"], 2)
    code = f"""
        {name} = {dice.numbers(4)}
        a = {name}{first}
        b = {name}{second}
        print(a, b, {name})
    """
    return predict(
        code,
        f"`pop` removes the item that it returns, and `[...]` does not. {POP_END}",
        {
            LOOKS: code.replace("[0]", ".pop(0)").replace("[-1]", ".pop()"),
            POP_END: code.replace(".pop()", ".pop(0)"),
            POP_REMOVES: code.replace(".pop()", "[-1]").replace(".pop(0)", "[0]"),
        },
    )


@skill.asks("predict")
def what_comes_back(dice: Dice) -> Question:
    _, name = dice.holder()
    *numbers, more = dice.numbers(4)
    changes, makes = dice.pick(
        (f"{name}.append({more})", f"{name} + [{more}]"),
        (f"{name}.remove({numbers[0]})", f"{name}[1:]"),
    )
    value = dice.pick(changes, makes)
    line = f"result = {value}"
    code = block(f"{name} = {numbers}", line, f"print({name}, result)")
    both = code.replace(line, block(changes, f"result = {name}"))
    if value == makes:
        why = f"`{makes}` makes a new list. `{name}` does not change."
        return predict(code, why, {why: both})
    why = GIVES_NONE.format(changes)
    no_new = f"`{changes}` makes no new list. It changes `{name}`, and returns `None`."
    return predict(code, why, {why: both, no_new: code.replace(value, makes)})


@skill.asks("predict", lesson=3)
def sort_or_sorted(dice: Dice) -> Question:
    _, name = dice.holder()
    low, middle, high = sorted(dice.numbers(3))
    changes, makes = f"{name}.sort()", f"sorted({name})"
    line = dice.pick("", f"{name} = ") + dice.pick(changes, makes)
    code = f"""
        {name} = {dice.pick([middle, low, high], [high, low, middle], [middle, high, low])}
        {line}
        print({name})
    """
    sorts = "`sort()` changes the list itself, and returns `None`."
    new = "`sorted` returns a new list, and leaves the old one as it was."
    if line.startswith(f"{name} ="):
        why = f"{sorts if changes in line else new} That result is then stored in `{name}`."
    else:
        why = sorts if changes in line else f"{new} Here the new list is thrown away."
    other = line.replace(changes, makes) if changes in line else line.replace(makes, changes)
    return predict(code, why, {why: code.replace(line, other)})


@skill.asks("find")
def a_waiting_line(dice: Dice) -> Question:
    kind, name = dice.holder()
    methods = [
        block("def add(self, n):", f"    self.{name}.append(n)"),
        block("def newest(self):", f"    return self.{name}[-1]"),
        block("def undo(self):", f"    return self.{name}.pop()"),
    ]
    *numbers, more = dice.numbers(4)
    it = kind.lower()
    code = f"""
        {class_line(dice, kind)}
            def __init__(self):
                self.{name} = {numbers}
            {block(*dice.mixed(methods))}

        {it} = {kind}()
        {it}.add({more})
        print({it}.newest(), {it}.undo(), {it}.{name})
    """
    append = f"self.{name}.append(n)"
    good, bad, why = dice.pick(
        (append, f"self.{name} = {append}", GIVES_NONE.format("append")),
        (append, f"self.{name} + [n]", "`+` makes a new list, and here it is thrown away."),
        ("[-1]", ".pop()", POP_REMOVES),
        (".pop()", "[-1]", LOOKS),
        (".pop()", ".pop(0)", POP_END),
    )
    wrong = {
        "`append` changes the list itself. It needs no `=`.": ".append(n)",
        "`[-1]` looks at the last item and leaves it there, as `newest` should.": "[-1]",
        "`pop()` removes the last item and returns it, as `undo` should.": ".pop()",
    }
    goal = "`add` puts a number at the end. `newest` only looks at the last one; `undo` removes it."
    return find(code, good, bad, why, wrong, goal)


@skill.asks("find", lesson=3)
def the_lost_list(dice: Dice) -> Question:
    _, name = dice.holder()
    *numbers, more = dice.numbers(4)
    steps = [f"{name}.append({more})", f"{name}.remove({numbers[0]})", f"random.shuffle({name})"]
    steps += dice.pick([], [f"{name}.append({more + 10})"])
    code = f"""
        import random

        {name} = {numbers}
        {block(dice.pick("", f"print(len({name}))"), *dice.mixed(steps))}
        {name} = sorted({name})
        print({name})
    """
    good = dice.choice(steps)
    why = GIVES_NONE.format(good) + f" So `{name} = ...` throws the list away."
    wrong = {
        "`sorted` returns a new list. So here the `=` is needed.": "sorted(",
        "This call changes the list itself. It needs no `=`.": f"{name}.",
        "`shuffle` changes the list itself. It needs no `=`.": "shuffle",
    }
    return find(code, good, f"{name} = {good}", why, wrong)
