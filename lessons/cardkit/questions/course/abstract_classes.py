from cardkit.questions import Dice, Question, Skill, block, predict
from cardkit.questions.course._parts import FAMILIES, MEASURES, calculated

skill = Skill(
    "abstract_classes", "Say which classes can be made, and what `isinstance` gives", lessons=[6]
)

NEEDS_ABC = "`@abstractmethod` does nothing unless the class inherits from `ABC`."
ALL_OF_THEM = (
    "A class can be made only when every abstract method has been written, in it or above it."
)
UPWARDS = "An object is an instance of its own class, and of every class above it."
ONE_WAY = '"Is a" goes only upwards. It does not hold for a class below, or beside.'


def _tried(*kinds: str) -> str:
    """Lines that print the name of each class that can be made."""
    return block(
        f"for kind in [{', '.join(kinds)}]:",
        "    try:",
        "        kind()",
        "        print(kind.__name__)",
        "    except TypeError:",
        '        print("no")',
    )


@skill.asks("predict")
def who_can_be_made(dice: Dice) -> Question:
    top, middle, bottom = dice.choice(FAMILIES)
    name, other = dice.sample(MEASURES, 2)
    parent = dice.pick("(ABC)", "(ABC)", "(ABC)", "")
    in_middle, in_bottom = dice.pick((name, other), (other, name), (other, other))
    code = f"""
        from abc import ABC, abstractmethod

        class {top}{parent}:
            @abstractmethod
            def {name}(self):
                pass
        class {middle}({top}):
            def {in_middle}(self):
                return {dice.randint(1, 9)}
        class {bottom}({middle}):
            def {in_bottom}(self):
                return {dice.randint(1, 9)}

        {_tried(*dice.mixed([top, middle, bottom]))}
    """
    if not parent:
        return predict(
            code, NEEDS_ABC, {NEEDS_ABC: code.replace(f"class {top}:", f"class {top}(ABC):")}
        )
    wrong = {
        f"`{top}` has `ABC` and an abstract method. So it cannot be made.": code.replace(parent, "")
    }
    if in_middle == name:
        again = code.replace(f"{bottom}({middle})", f"{bottom}({top})")
        wrong[f"`{bottom}` inherits `{name}` from `{middle}`. It need not write it again."] = again
    else:
        written = code.replace(f"def {other}", f"def {name}")
        wrong[f"`{middle}` has no `{name}` of its own. So it is still abstract."] = written
    return predict(code, ALL_OF_THEM, wrong)


@skill.asks("predict")
def two_promises(dice: Dice) -> Question:
    base, sub, _ = dice.choice(FAMILIES)
    first, second, how = calculated(dice)
    mark = dice.pick("@abstractmethod", "", "")
    code = f"""
        from abc import ABC, abstractmethod

        class {base}(ABC):
            @abstractmethod
            def {first}(self):
                pass
            {block(mark, f"def {second}(self):")}
                return self.{first}() {how}

        class {sub}({base}):
            def {first}(self):
                return {dice.randint(2, 9)}

        print("{dice.pick("start", "hello", "ready", "go")}")
        print({sub}().{second}())
    """
    if mark:
        why = f"`{second}` is abstract too, even with a body. So `{sub}` cannot be made."
        return predict(code, why, {why: code.replace("(ABC)", "")})
    why = f"`{second}` is not abstract. So `{sub}` need not write it, and inherits it."
    marked = code.replace(f"def {second}", block("@abstractmethod", f"def {second}"))
    return predict(code, why, {why: marked})


@skill.asks("predict")
def is_an_instance(dice: Dice) -> Question:
    top, middle, bottom = dice.choice(FAMILIES)
    parent = dice.pick(middle, middle, top)
    pairs = [(a, b) for a in (top, middle, bottom) for b in (top, middle, bottom)]
    asked = [f"print(isinstance({a}(), {b}))" for a, b in dice.sample(pairs, 4)]
    code = f"""
        class {top}:
            pass
        class {middle}({top}):
            pass
        class {bottom}({parent}):
            pass

        {block(*asked)}
    """

    def believing(test: str) -> str:
        rule = f"def fits(thing, kind): return {test}"
        return code.replace("isinstance", "fits").replace(
            f"class {top}:", block(rule, f"class {top}:")
        )

    return predict(
        code,
        f"{UPWARDS} For other classes, the answer is `False`.",
        {
            UPWARDS: believing("type(thing) is kind"),
            ONE_WAY: believing("True"),
            "`isinstance(a, B)` asks whether `a` is a `B`. You read it the other way round.": (
                believing("issubclass(kind, type(thing))")
            ),
        },
    )
