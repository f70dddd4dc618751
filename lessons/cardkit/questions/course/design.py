from cardkit.questions import GAP, Dice, Question, Skill, block, class_diagram, write
from cardkit.questions.course._parts import plain_class

skill = Skill("design", 'Turn "knows", "has a" and "is a" into classes', lessons=[4, 5, 6])

# A group, its members, a special kind of member, and a thing that each member has.
WORLDS = (
    ("Team", "Runner", "Captain", "Shirt"),
    ("School", "Teacher", "Trainer", "Room"),
    ("Zoo", "Bear", "Panda", "Cage"),
    ("Garage", "Car", "Taxi", "Motor"),
    ("Library", "Book", "Dictionary", "Cover"),
    ("Band", "Musician", "Drummer", "Chair"),
    ("Hospital", "Doctor", "Dentist", "Phone"),
    ("Farm", "Dog", "Puppy", "Bowl"),
    ("Town", "House", "Villa", "Garden"),
    ("Port", "Ship", "Ferry", "Flag"),
    ("Company", "Worker", "Manager", "Desk"),
    ("Park", "Tree", "Palm", "Sign"),
)
DIRECTION = "An arrow starts at the class that knows, and points at the class that is known."
HAS_A = 'A {0} has a {1}, but it is not a {1}. "Is a" is only for a special kind of the same thing.'


def _objects(**classes: str) -> str:
    """Classes with one object each. Each is given as "Other", "[Other]", "(Base)" or ""."""
    lines = []
    for kind, link in classes.items():
        base = link if link.startswith("(") else ""
        value = "[" + link[1:-1] + "()]" if link.startswith("[") else f"{link}()"
        body = f"    def __init__(self): self.known = {value}" if link and not base else "    pass"
        lines += [f"class {kind}{base}:", body]
    return block(*lines, *(f"a_{kind} = {kind}()" for kind in classes))


@skill.asks("diagram")
def who_knows_whom(dice: Dice) -> Question:
    group, member, _, thing = dice.choice(WORLDS)
    g, m, t = group.lower(), member.lower(), thing.lower()
    down = {thing: "", member: thing, group: f"[{member}]"}
    knows_members = dice.pick(True, False)
    members = dice.pick(
        f"A {g} keeps a list of its {m}s.", f"A {g} must be able to count its {m}s."
    )
    own = dice.pick(f"Each {m} has one {t}.", f"A {m} can tell you which {t} is its own.")
    if knows_members:
        story = [members, own, "Nothing else needs to be known."]
        right = down
        wrong = {
            f"A {g} knows all of its {m}s: that is many.": down | {group: member},
            f"Each {m} has only one {t}.": down | {member: f"[{thing}]"},
            f"{DIRECTION} Here the {m} knows the {t}.": {member: "", thing: member}
            | {group: down[group]},
            f"{DIRECTION} Here the {g} knows the {m}s.": {group: "", member: group, thing: member},
        }
    else:
        story = [
            dice.pick(
                f"Each {m} knows its one {g}.", f"A {m} can tell you which {g} it is part of."
            ),
            dice.pick(
                f"Each {t} knows its one {m}.", f"A {t} can tell you which {m} it belongs to."
            ),
        ]
        story.append(f"A {g} keeps no list of {m}s, and a {m} does not know its {t}.")
        right = {group: "", member: group, thing: member}
        wrong = {
            f"{DIRECTION} Here the {g} knows nobody.": {
                member: "",
                group: f"[{member}]",
                thing: member,
            },
            f"There may be many {m}s, but each knows only one {g}.": right | {member: f"[{group}]"},
            f"Each {t} knows only one {m}.": right | {thing: f"[{member}]"},
            f"{DIRECTION} Here the {t} knows the {m}.": down,
        }
    why = f'{DIRECTION} It says "many" if that class needs a list.'
    text = " ".join([*dice.mixed(story[:2]), story[2]])
    return class_diagram(text, _objects(**right), why, {t: _objects(**v) for t, v in wrong.items()})


@skill.asks("diagram", lesson=6)
def is_a_or_has_a(dice: Dice) -> Question:
    group, member, special, thing = dice.choice(WORLDS)
    g, m, s, t = (word.lower() for word in (group, member, special, thing))
    one, two = (name.title() for name in dice.people(2))
    right = {thing: "", member: thing, special: f"({member})", group: f"[{member}]"}
    story = [
        f"A {g} keeps a list of {m}s.",
        dice.pick(f"Every {m} has one {t}.", f"A {m} has one {t}, and uses it all the time."),
        dice.pick(
            f"A {s} can do all that a {m} can, and can take its place anywhere.",
            f"Some {m}s are of a special kind, the {s}.",
        ),
    ]
    wrong = {
        HAS_A.format(m, t): right | {member: f"({thing})"},
        f"A {s} does not have a {m} inside. It is a {m}.": right | {special: member},
        f"Every {s} is a {m}, but not every {m} is a {s}. The arrow points at the general class.": (
            {thing: "", special: thing, member: f"({special})", group: f"[{member}]"}
        ),
        f"A {g} has {m}s, but it is not a {m}.": right | {group: f"({member})"},
    }
    if dice.pick(True, False):
        story.append(f"Two of the {m}s are called {one} and {two}.")
        own_classes = right | {one: f"({member})", two: f"({member})"}
        wrong[f"{one} and {two} are two objects of one class. They need no classes."] = own_classes
    why = f"A {s} is a special {m}, so it inherits. The others only have or know something."
    text = " ".join([*dice.mixed(story[:3]), *story[3:]])
    return class_diagram(text, _objects(**right), why, {t: _objects(**v) for t, v in wrong.items()})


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
