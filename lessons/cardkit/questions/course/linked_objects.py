from cardkit.questions import Dice, Question, Skill, block, diagram, predict
from cardkit.questions.course._parts import plain_class

skill = Skill("linked_objects", "Follow a call through objects that know each other", lessons=[4])

NO_COPY = "An object inside another is not a copy. The instance variable points at the same object."
TWICE = "Each call runs the method again, and changes the object again, even inside `print`."

_Parts = tuple[str, str, str, dict[str, str]]


def _one_source(dice: Dice) -> _Parts:
    kind, field = dice.counter()
    a, b = dice.people(2)
    start, one, two = dice.randint(10, 20), *dice.numbers(2, 1, 5)
    it = kind.lower()
    second = dice.pick(it, it, f"{kind}({start})")
    code = f"""
        {plain_class(kind, field)}

        {plain_class("Person", it)}
            def take(self, n):
                self.{it}.{field} -= n

        {it} = {kind}({start})
        {a} = Person({it})
        {b} = Person({second})
        {a}.take({one})
        {b}.take({two})
    """
    wrong = {NO_COPY: code.replace(f"self.{it} = {it}", f"self.{it} = {kind}({it}.{field})")}
    if second == it:
        why = f"There is only one {kind}. `{it}`, `{a}.{it}` and `{b}.{it}` all point at it."
    else:
        why = f"`{a}` knows the same {kind} as the name `{it}`. `{b}` got a new one."
        wrong[f"`{second}` makes a new object, even if its number is the same."] = code.replace(
            f"Person({second})", f"Person({it})"
        )
    return code, f"print({it}.{field}, {a}.{it}.{field}, {b}.{it}.{field})", why, wrong


def _friends(dice: Dice) -> _Parts:
    _, field = dice.counter()
    a, b = dice.people(2)
    one, two, more = dice.numbers(3)
    giver = dice.pick(a, b)
    code = f"""
        {plain_class("Person", field)}
            def meet(self, other):
                self.friend = other
                other.friend = self
            def help(self, n):
                self.friend.{field} += n

        {a} = Person({one})
        {b} = Person({two})
        {a}.meet({b})
        {giver}.help({more})
    """
    other = b if giver == a else a
    why = f"`{giver}.friend` is `{other}` itself. So `help` changes `{other}`."
    wrong = {
        NO_COPY: code.replace("friend = other", f"friend = Person(other.{field})").replace(
            "friend = self", f"friend = Person(self.{field})"
        ),
        f"`self` is `{giver}`, but `self.friend` is `{other}`.": code.replace(
            f"self.friend.{field}", f"self.{field}"
        ),
    }
    return code, f"print({a}.{field}, {b}.{field})", why, wrong


@skill.asks("diagram")
def draw_them(dice: Dice) -> Question:
    code, _, why, wrong = dice.pick(_one_source, _friends)(dice)
    return diagram(code, why, wrong)


@skill.asks("predict")
def print_them(dice: Dice) -> Question:
    code, show, why, wrong = dice.pick(_one_source, _friends)(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def called_twice(dice: Dice) -> Question:
    who = dice.people(1)[0]
    start, step = dice.randint(1, 20), dice.pick(1, 2, 10)
    twice = block("print(machine.next_ticket())", "self.ticket = machine.next_ticket()")
    once = block("self.ticket = machine.next_ticket()", "print(self.ticket)")
    body = dice.pick(twice, twice, once)
    code = f"""
        {plain_class("Machine", "number")}
            def next_ticket(self):
                self.number += {step}
                return self.number

        class Person:
            def visit(self, machine):
                {body}

        machine = Machine({start})
        {who} = Person()
        {who}.visit(machine)
        print({who}.ticket, machine.number)
    """
    stored = "`self.ticket` holds a number. Reading it does not call the method again."
    why = TWICE if body == twice else stored
    return predict(
        code,
        why,
        {
            why: code.replace(body, once if body == twice else twice),
            "An argument is not copied. `visit` uses the caller's own machine.": code.replace(
                f"{who}.visit(machine)", f"{who}.visit(Machine({start}))"
            ),
        },
    )


@skill.asks("predict")
def name_moves_on(dice: Dice) -> Question:
    kind, field = dice.counter()
    who = dice.people(1)[0]
    one, two = dice.numbers(2)
    it = kind.lower()
    change, move = f"{it}.{field} = {two}", f"{it} = {kind}({two})"
    line = dice.pick(change, move)
    code = f"""
        {plain_class(kind, field)}

        {plain_class("Person", it)}
            def count(self):
                return self.{it}.{field}

        {it} = {kind}({one})
        {who} = Person({it})
        {line}
        print({who}.count(), {it}.{field})
    """
    moved = f"`{move}` moves only the name `{it}`. `{who}` still knows the first {kind}."
    why = NO_COPY if line == change else moved
    return predict(code, why, {why: code.replace(line, move if line == change else change)})
