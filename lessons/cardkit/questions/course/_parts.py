"""Pieces of code that several skills use."""

from cardkit.questions import Dice, block

# A class, a subclass, and a subclass of that.
FAMILIES = (
    ("Animal", "Dog", "Puppy"),
    ("Vehicle", "Car", "Taxi"),
    ("Food", "Fruit", "Apple"),
    ("Person", "Worker", "Cook"),
    ("Plant", "Tree", "Palm"),
    ("Building", "House", "Villa"),
)
MEASURES = ("size", "age", "weight")  # a number that any of them could have


def calculated(dice: Dice) -> tuple[str, str, str]:
    """A method, a second one that uses it, and how: ("age", "double_age", "* 2")."""
    name, more = dice.choice(MEASURES), dice.randint(1, 9)
    return dice.pick(
        (name, f"double_{name}", "* 2"),
        (name, f"triple_{name}", "* 3"),
        (name, f"{name}_plus_{more}", f"+ {more}"),
    )


def class_line(dice: Dice, kind: str) -> str:
    """The start of a class, with or without a docstring, so that line numbers vary."""
    return block(f"class {kind}:", dice.pick("", f'    """A simple {kind.lower()}."""'))


def plain_class(kind: str, *fields: str) -> str:
    """A class whose constructor stores these values."""
    return block(
        f"class {kind}:",
        f"    def __init__(self, {', '.join(fields)}):",
        *(f"        self.{field} = {field}" for field in fields),
    )
