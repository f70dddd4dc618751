from cardkit.questions import Dice, Question, Skill, block, break_with_lines, find, predict
from cardkit.questions.course._parts import class_line

skill = Skill("shared_lists", "Spot a list that is shared by mistake", lessons=[2, 5])

IN_CLASS = "A list in the class body is made once. All objects of the class share it."
DEFAULT = (
    "A default value is made once, when the `def` runs. All calls without an argument share it."
)
HANDED_IN = "The object keeps the caller's own list. An underscore does not copy or protect it."
HANDED_OUT = "The method returns the object's own list, so the caller can change it."
OWN = "Each object makes a new list in `__init__`. So nothing is shared."
NEEDS_TWO = "The bug needs two objects. Change one, and then look at the other."


def _start(name: str) -> dict[str, str]:
    """Ways for a class to get its list, by what there is to say about them."""
    return {
        OWN: block("def __init__(self):", f"    self.{name} = []"),
        IN_CLASS: f"{name} = []",
        DEFAULT: block(f"def __init__(self, {name}=[]):", f"    self.{name} = {name}"),
    }


def _guarded(kind: str, name: str, dice: Dice) -> str:
    """A class that copies its list on the way in and on the way out."""
    methods = [
        block("def add(self, n):", f"    self._{name}.append(n)"),
        block(f"def {name}(self):", f"    return list(self._{name})"),
        block("def total(self):", f"    return sum(self._{name})"),
    ]
    return f"""
        {class_line(dice, kind)}
            def __init__(self, start):
                self._{name} = list(start)
            {block(*dice.mixed(methods))}
    """


def _leak(name: str, dice: Dice) -> tuple[str, str, str]:
    return dice.pick(
        ("list(start)", "start", HANDED_IN), (f"list(self._{name})", f"self._{name}", HANDED_OUT)
    )


@skill.asks("find")
def where_it_leaks(dice: Dice) -> Question:
    kind, name = dice.holder()
    one, two, three, four = dice.numbers(4)
    it = kind.lower()
    code = f"""{_guarded(kind, name, dice)}
        mine = [{one}]
        {it} = {kind}(mine)
        {block(*dice.mixed([f"mine.append({two})", f"{it}.{name}().append({three})"]))}
        {it}.add({four})
        print({it}.{name}())
    """
    wrong = {
        "`list(...)` makes a copy, so this line shares nothing.": "list(",
        "`add` is meant to change the object's list.": f"_{name}.append",
        "The caller may do this. The class must keep its own list safe from it.": ".append(",
    }
    goal = f"Only `add` may change the {name} of a `{kind}`, whatever the caller does."
    return find(code, *_leak(name, dice), wrong, goal)


@skill.asks("find", lesson=5)
def from_a_template(dice: Dice) -> Question:
    kind, name = dice.holder()
    a, b = dice.people(2)
    one, two, three = dice.numbers(3)
    methods = [
        block("def __init__(self):", f"    self.{name} = list({kind}.usual)"),
        block("def add(self, n):", f"    self.{name}.append(n)"),
        block("def restart(self):", f"    self.{name} = {kind}.usual[:]"),
    ]
    code = f"""
        {class_line(dice, kind)}
            usual = [{one}]
            {block(methods[0], *dice.mixed(methods[1:]))}

        {a} = {kind}()
        {a}.add({two})
        {b} = {kind}()
        {b}.restart()
        {b}.add({three})
        print({a}.{name}, {b}.{name}, {kind}.usual)
    """
    good, bad = dice.pick(
        (f"list({kind}.usual)", f"{kind}.usual"),
        (f"{kind}.usual[:]", f"{kind}.usual"),
        (f"self.{name}.append", "self.usual.append"),
    )
    wrong = {
        "This list is meant to exist once, in the class. But nothing may change it.": "usual = [",
        "This line takes a copy, so it shares nothing.": f"self.{name} = ",
        "`add` is meant to change the object's own list.": ".append(n)",
    }
    goal = (
        "Each object starts with its own copy of `usual`, and `restart` gives it a new copy. "
        "`usual` must never change."
    )
    return find(code, good, bad, "This line uses the class's one list, not a copy.", wrong, goal)


@skill.asks("break")
def needs_two_objects(dice: Dice) -> Question:
    kind, name = dice.holder()
    add = dice.pick("add", "put", "keep", "store")
    count = dice.pick("count", "size", "how_many")
    why = dice.pick(IN_CLASS, DEFAULT)
    code = f"""
        class {kind}:
            {_start(name)[why]}
            def {add}(self, n):
                self.{name}.append(n)
            def {count}(self):
                return len(self.{name})
    """
    fixed = code.replace(f"self.{name} = {name}", f"self.{name} = list({name})")
    one = f"first = {kind}()\nfirst.{add}(5)\n"
    return break_with_lines(
        f"A new `{kind}()` must start with an empty list of {name}.",
        code,
        fixed if why == DEFAULT else code.replace(_start(name)[why], _start(name)[OWN]),
        f"{one}second = {kind}()\nprint(second.{count}())",
        why,
        {NEEDS_TWO: f"{one}print(first.{count}())"},
    )


@skill.asks("break")
def from_outside(dice: Dice) -> Question:
    kind, name = dice.holder()
    fixed = _guarded(kind, name, dice)
    good, bad, why = _leak(name, dice)
    it = kind.lower()
    make, show = f"mine = [1]\n{it} = {kind}(mine)\n", f"\nprint({it}.{name}())"
    way_in, way_out = f"{make}mine.append(2){show}", f"{make}{it}.{name}().append(2){show}"
    return break_with_lines(
        f"Only `add` may change the {name} of a `{kind}`. Use no name with an underscore.",
        fixed.replace(good, bad),
        fixed,
        way_in if why == HANDED_IN else way_out,
        why,
        {
            "The list that goes in is copied. What about the list that comes out?": way_in,
            "The list that comes out is a copy. What about the list that goes in?": way_out,
        },
    )


@skill.asks("predict")
def two_objects(dice: Dice) -> Question:
    kind, name = dice.holder()
    a, b = dice.people(2)
    one, two = dice.numbers(2)
    starts = _start(name)
    why = dice.pick(OWN, OWN, IN_CLASS, DEFAULT)
    code = f"""
        class {kind}:
            {starts[why]}
            def add(self, n):
                self.{name}.append(n)

        {a} = {kind}()
        {block(*dice.mixed([f"{a}.add({one})", f"{b} = {kind}()"]))}
        {dice.pick(a, b, b)}.add({two})
        print({a}.{name}, {b}.{name})
    """
    other = starts[IN_CLASS if why == OWN else OWN]
    return predict(code, why, {why: code.replace(starts[why], other)})


@skill.asks("predict")
def in_and_out(dice: Dice) -> Question:
    kind, name = dice.holder()
    one, two, three = dice.numbers(3)
    keep, give = dice.pick("start", "list(start)"), dice.pick("self._{}", "list(self._{})")
    keep, give = f"= {keep}", f"return {give.format(name)}"
    it = kind.lower()
    code = f"""
        class {kind}:
            def __init__(self, start):
                self._{name} {keep}
            def {name}(self):
                {give}

        mine = [{one}]
        {it} = {kind}(mine)
        mine.append({two})
        {it}.{name}().append({three})
        print({it}.{name}())
    """
    copies_in = "`list(start)` is a copy. Later changes to `mine` do not reach the object."
    copies_out = "The method returns a copy. Adding to that copy does not change the object."
    why_in = copies_in if "list" in keep else HANDED_IN
    why_out = copies_out if "list" in give else HANDED_OUT
    other_give = f"return self._{name}" if "list" in give else f"return list(self._{name})"
    return predict(
        code,
        f"{why_in} {why_out}",
        {
            why_in: code.replace(keep, "= start" if "list" in keep else "= list(start)"),
            why_out: code.replace(give, other_give),
        },
    )
