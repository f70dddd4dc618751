from collections.abc import Iterable
from dataclasses import replace
from graphlib import TopologicalSorter

from cardkit.questions import GAP, Dice, Question, Skill, block, class_diagram, write
from cardkit.questions.course._parts import plain_class
from cardkit.questions.programs import tidy

skill = Skill("design", 'Turn "knows", "has a" and "is a" into classes', lessons=[4, 5, 6])

# A group, its members, a special kind of member, and a thing that each member has.
WORLDS = (
    ("Team", "Runner", "Captain", "Shirt"),
    ("School", "Teacher", "Coach", "Room"),
    ("Zoo", "Bear", "Panda", "Cage"),
    ("Garage", "Car", "Taxi", "Motor"),
    ("Library", "Book", "Dictionary", "Cover"),
    ("Band", "Musician", "Drummer", "Chair"),
    ("Hospital", "Doctor", "Dentist", "Phone"),
    ("Farm", "Dog", "Puppy", "Bowl"),
    ("Town", "Shop", "Bakery", "Door"),
    ("Shop", "Toy", "Doll", "Label"),
    ("Company", "Worker", "Manager", "Desk"),
    ("Hotel", "Room", "Bathroom", "Door"),
)
DIRECTION = "An arrow starts at the class that knows, and points at the class that is known."
HAS_A = 'A {0} has a {1}, but it is not a {1}. "Is a" is only for a special kind of the same thing.'

_Link = tuple[str, str, str]  # a class, then "one", "many" or "is", then another class
# The right links between some classes, and wrong ones in their place, by their explanation.
_Decision = tuple[list[_Link], dict[str, list[_Link]]]


def _classes(links: Iterable[_Link]) -> dict[str, str]:
    """The code of each class, after the classes that it needs."""
    needs: dict[str, dict[str, str]] = {}
    for kind, how, other in links:
        needs.setdefault(kind, {})[other] = how
    code = {}
    for kind in TopologicalSorter(needs).static_order():
        known = needs.get(kind, {}).items()
        bases = ", ".join(other for other, how in known if how == "is")
        values = [f"{x.lower()} = {x}()" for x, how in known if how == "one"]
        values += [f"{x.lower()}s = [{x}(), {x}()]" for x, how in known if how == "many"]
        init = block("    def __init__(self):", *(f"        self.{value}" for value in values))
        head = f"class {kind}({bases}):" if bases else f"class {kind}:"
        code[kind] = block(head, init if values else "    pass")
    return code


def _ask(dice: Dice, story: str, why: str, decisions: list[_Decision]) -> Question:
    """Two decisions are each right or wrong. So no arrow is more common than its rival."""

    def program(*parts: list[_Link]) -> str:
        classes = _classes(link for part in parts for link in part)
        return block(*classes.values(), *(f"a_{kind} = {kind}()" for kind in classes))

    (a, not_a), (b, not_b), *others = dice.mixed(decisions)
    why_a, why_b = dice.choice(list(not_a)), dice.choice(list(not_b))
    rest = [right for right, _ in others]
    wrong = {
        why_a: program(not_a[why_a], b, *rest),
        why_b: program(a, not_b[why_b], *rest),
        f"Two things are wrong. {why_a} {why_b}": program(not_a[why_a], not_b[why_b], *rest),
    }
    return class_diagram(story, program(a, b, *rest), why, wrong)


def _knows(kind: str, how: str, other: str) -> _Decision:
    k, o = kind.lower(), other.lower()
    number, other_how = (f"many {o}s", "one") if how == "many" else (f"only one {o}", "many")
    return [(kind, how, other)], {
        f"A {k} knows {number}.": [(kind, other_how, other)],
        f"The {k} knows the {o}, so the arrow starts at `{kind}`.": [(other, other_how, kind)],
    }


@skill.asks("diagram")
def who_knows_whom(dice: Dice) -> Question:
    group, member, _, thing = dice.choice(WORLDS)
    g, m, t = group.lower(), member.lower(), thing.lower()
    members, first = dice.pick(
        (f"A {g} keeps a list of its {m}s.", (group, "many", member)),
        (f"A {g} can count its {m}s.", (group, "many", member)),
        (f"Each {m} knows its one {g}.", (member, "one", group)),
        (f"A {m} can tell you which {g} it is in.", (member, "one", group)),
    )
    own, second = dice.pick(
        (f"Each {m} has one {t}.", (member, "one", thing)),
        (f"A {m} keeps a list of its {t}s.", (member, "many", thing)),
        (f"Each {t} knows its one {m}.", (thing, "one", member)),
    )
    story = " ".join([*dice.mixed([members, own]), "No object knows anything else."])
    why = f'{DIRECTION} It says "many" if that class needs a list.'
    return _ask(dice, story, why, [_knows(*first), _knows(*second)])


@skill.asks("diagram", lesson=6)
def is_a_or_has_a(dice: Dice) -> Question:
    group, member, special, thing = dice.choice(WORLDS)
    g, m, s, t = (word.lower() for word in (group, member, special, thing))
    inherits = {
        f"A {s} does not have a {m} inside. It is a {m}.": [(special, "one", member)],
        f"Every {s} is a {m}, but not every {m} is a {s}.": [(member, "is", special)],
    }
    decisions: list[_Decision] = [
        ([(special, "is", member)], inherits),
        ([(member, "one", thing)], {HAS_A.format(m, t): [(member, "is", thing)]}),
        ([(group, "many", member)], {HAS_A.format(g, m): [(group, "is", member)]}),
    ]
    story = dice.mixed(
        [f"A {g} keeps a list of {m}s.", f"Each {m} has one {t}.", f"A {s} is a kind of {m}."]
    )
    why = f"A {s} is a special {m}, so it inherits. The others only have or know something."
    if dice.pick(True, False):  # the code takes the place of the story
        classes = _classes(link for right, _ in decisions for link in right)
        question = _ask(dice, " ".join(story), why, decisions)
        prompt = "Which diagram shows these classes?"
        return replace(question, prompt=prompt, code=tidy(block(*classes.values())))
    if dice.pick(True, False):
        one, two = (name.title() for name in dice.people(2))
        story.append(f"Two of the {m}s are called {one} and {two}.")
        objects = f"{one} and {two} are two objects of one class. They need no classes."
        decisions.append(([], {objects: [(one, "is", member), (two, "is", member)]}))
    return _ask(dice, " ".join(story), why, decisions)


@skill.asks("write")
def knows_another(dice: Dice) -> Question:
    kind, field = dice.counter()
    owner = dice.pick("Owner", "Helper", "Guard", "Visitor")
    ask = dice.pick("count", "look", "report")
    it = kind.lower()
    one, two = dice.numbers(2)
    answer = f"""
        class {owner}:
            def __init__(self, {it}):
                self.{it} = {it}
            def {ask}(self):
                return self.{it}.{field}
    """
    make = f"{it} = {kind}({one})\nme = {owner}({it})\n"
    return write(
        f"Write the class `{owner}`. `{owner}({it})` knows that {it}. Its method `{ask}()` returns "
        f"how many {field} the {it} has now.",
        f"{plain_class(kind, field)}\n\n{GAP}",
        answer,
        [
            f"{make}print(me.{ask}())",
            f"{make}{it}.{field} = {two}\nprint(me.{ask}())",
            f"{make}{it} = {kind}({two})\nother = {owner}({it})\nprint(me.{ask}(), other.{ask}())",
        ],
        '"Knows" becomes an instance variable that points at the other object.',
        {
            f"Keep the {it} itself, and not its number. The number can change later.": (
                answer.replace(f"= {it}", f"= {it}.{field}").replace(
                    f"self.{it}.{field}", f"self.{it}"
                )
            ),
            f"Use `self.{it}`. A plain `{it}` is whatever has that name outside the class.": (
                answer.replace(f"return self.{it}", f"return {it}")
            ),
        },
    )
