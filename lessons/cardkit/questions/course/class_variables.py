from cardkit.questions import Dice, Question, Skill, block, diagram, predict

skill = Skill("class_variables", "Read and assign class variables", lessons=[5])

MAKES_OWN = "Assigning through an object makes an instance variable. The class's value stays."
NO_COPY = "An object does not copy a class variable. Without one of its own, it reads the class's."
OWN_FIRST = "Once an object has its own variable, it no longer sees the class's."
THE_CLASS = "Assigning through the class changes the one value that its objects share."

_Parts = tuple[str, str, str, dict[str, str]]


def _assigned(dice: Dice) -> _Parts:
    kind, _ = dice.counter()
    field = dice.pick("size", "limit", "price")
    a, b = dice.people(2)
    one, two, three = dice.numbers(3)
    who = dice.pick(a, b)
    own, shared = f"{who}.{field} = {two}", f"{kind}.{field} = {three}"
    make = block(f"{a} = {kind}()", f"{b} = {kind}()")
    lines = dice.pick([own, shared], [shared, own], [own], [shared])
    code = f"""
        class {kind}:
            {field} = {one}

        {make}
        {block(*lines)}
    """
    wrong = {
        MAKES_OWN: code.replace(own, f"{kind}.{field} = {two}"),
        NO_COPY: code.replace(make, block(make, f"{a}.{field} = {b}.{field} = {one}")),
    }
    if shared in lines:
        wrong[f"`{shared}` changes the class. It writes nothing into the objects."] = code.replace(
            shared, f"{a}.{field} = {b}.{field} = {three}"
        )
    if lines == [own, shared]:
        wrong[f"{MAKES_OWN} {OWN_FIRST}"] = wrong.pop(MAKES_OWN)
    why = "An object reads its own variable if it has one, and otherwise the class's."
    return code, f"print({a}.{field}, {b}.{field}, {kind}.{field})", why, wrong


def _counted(dice: Dice) -> _Parts:
    kind, _ = dice.counter()
    a, b = dice.people(2)
    start, step = dice.randint(0, 9) * 10, dice.pick(1, 1, 2, 5)
    owner = dice.pick("self", kind)
    code = f"""
        class {kind}:
            last = {start}
            def __init__(self):
                {owner}.last += {step}
                self.number = {owner}.last

        {a} = {kind}()
        {b} = {kind}()
    """
    if owner == "self":
        why = f"`self.last += {step}` reads the class's value, but stores the sum in the object."
        wrong = {
            why: code.replace("self.last", f"{kind}.last"),
            OWN_FIRST: code.replace("= self.last", f"= {kind}.last"),
        }
    else:
        why = f"{THE_CLASS} `number` keeps the value that `last` had at that moment."
        late = f"{code}    {a}.number = {b}.number"
        wrong = {
            THE_CLASS: code.replace(f"{kind}.last", "self.last"),
            "`number` is an instance variable. It does not follow later changes to `last`.": late,
        }
    return code, f"print({a}.number, {b}.number, {kind}.last)", why, wrong


@skill.asks("predict")
def assigned(dice: Dice) -> Question:
    code, show, why, wrong = _assigned(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def counted(dice: Dice) -> Question:
    code, show, why, wrong = _counted(dice)
    return predict(code, why, wrong, then=show)


@skill.asks("predict")
def class_method(dice: Dice) -> Question:
    kind, _ = dice.counter()
    a, b = dice.people(2)
    one, two = dice.numbers(2)
    for_all = block("@classmethod", "def set_price(cls, n):", "    cls.price = n")
    for_one = block("def set_price(self, n):", "    self.price = n")
    method = dice.pick(for_all, for_one)
    code = f"""
        class {kind}:
            price = {one}
            {method}

        {a} = {kind}()
        {b} = {kind}()
        {dice.pick(a, b)}.set_price({two})
        print({a}.price, {b}.price, {kind}().price)
    """
    if method == for_one:
        return predict(code, MAKES_OWN, {MAKES_OWN: code.replace(method, for_all)})
    why = "A class method gets the class as `cls`, even when it is called through an object."
    make = f"{b} = {kind}()"
    copied = code.replace(make, block(make, f"{a}.price = {b}.price = {one}"))
    return predict(
        code, f"{why} {THE_CLASS}", {why: code.replace(method, for_one), NO_COPY: copied}
    )


@skill.asks("diagram")
def draw_them(dice: Dice) -> Question:
    code, _, why, wrong = dice.pick(_assigned, _counted)(dice)
    return diagram(code, why, wrong)
