from cardkit.questions import Dice, Question, Skill, block, predict
from cardkit.questions.course._parts import FAMILIES, MEASURES, calculated

skill = Skill("which_method", "Find which method runs", lessons=[6])

OWN_CLASS = (
    "The search for a method starts at the class of the object. This is also true for `self.{}()` "
    "in a method of the superclass."
)
ONLY_FIRST = "Only the first method that Python finds runs. The superclass's version does not."
NEVER_DOWN = "Python looks in the object's class, and then upwards. It never looks in a subclass."


def _method(name: str, body: str) -> str:
    return block(f"def {name}(self):", f"    {body}")


@skill.asks("predict")
def called_from_the_superclass(dice: Dice) -> Question:
    base, sub, _ = dice.choice(FAMILIES)
    name, user, how = calculated(dice)
    one, two = dice.numbers(2)
    first, second = dice.mixed([base, sub])
    code = f"""
        class {base}:
            {_method(name, f"return {one}")}
            {_method(user, f"return self.{name}() {how}")}

        class {sub}({base}):
            {_method(name, f"return {two}")}

        print({first}().{user}(), {second}().{user}())
    """
    return predict(
        code,
        OWN_CLASS.format(name),
        {
            OWN_CLASS.format(name): code.replace(f"self.{name}()", f"{base}.{name}(self)"),
            NEVER_DOWN: code.replace(f"{base}().", f"{sub}()."),
        },
    )


@skill.asks("predict")
def three_classes(dice: Dice) -> Question:
    top, middle, bottom = dice.choice(FAMILIES)
    words = dice.words(4)
    x, y = dice.mixed(dice.pick(("start", "stop"), ("hello", "bye"), ("first", "last")))
    top_x, top_y, middle_x, last = (f'print("{word}")' for word in words)
    low = dice.pick(x, y)
    made = dice.pick(middle, bottom, bottom)
    code = f"""
        class {top}:
            {_method(x, top_x)}
            {_method(y, top_y)}

        class {middle}({top}):
            {_method(x, middle_x)}

        class {bottom}({middle}):
            {_method(low, last)}

        thing = {made}()
        {block(*dice.mixed([f"thing.{x}()", f"thing.{y}()"]))}
    """
    both = code.replace(middle_x, f"super().{x}(); {middle_x}")
    return predict(
        code,
        f"Python looks in `{made}` first, and then upwards. The first method that it finds runs.",
        {
            ONLY_FIRST: both.replace(last, f"super().{low}(); {last}"),
            NEVER_DOWN: code.replace(f"= {made}()", f"= {bottom}()"),
            "The search starts at the object's own class, and not at the top.": code.replace(
                f"= {made}()", f"= {top}()"
            ),
        },
    )


@skill.asks("predict")
def in_the_constructor(dice: Dice) -> Question:
    base, sub, _ = dice.choice(FAMILIES)
    name = dice.choice(MEASURES)
    one, two = dice.numbers(2)
    start, other = f"start_{name}", f"first_{name}"
    written = dice.pick(start, start, other)
    code = f"""
        class {base}:
            def __init__(self):
                self.{name} = self.{start}()
            {_method(start, f"return {one}")}

        class {sub}({base}):
            {_method(written, f"return {two}")}

        for thing in [{", ".join(f"{kind}()" for kind in dice.mixed([base, sub, sub]))}]:
            print(thing.{name})
    """
    if written == other:
        why = f"`{other}` and `{start}` are different names. So `{sub}` overrides nothing."
        return predict(code, why, {why: code.replace(other, start)})
    why = OWN_CLASS.format(start)
    inherits = f"`{sub}` has no `__init__` of its own. So it uses that of `{base}`."
    return predict(
        code,
        why,
        {
            why: code.replace(f"self.{start}()", f"{base}.{start}(self)"),
            inherits: code.replace(f"{sub}({base})", sub),
        },
    )
