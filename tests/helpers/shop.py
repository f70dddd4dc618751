"""A small lab for interviews, and answers to it."""

from cardlab import files
from cardlab.quiz.secret import SECRET

SOLUTION = """class Till:
    def __init__(self):
        self.only_in_the_solution = 0

    def sell(self, prices):
        if not prices:
            raise ValueError("nothing to sell")
        return sum(price - 2 * (price >= 10) for price in prices)"""
CHECKS = [
    "# Prices add up\ntill = Till()\nassert till.sell([3, 4]) == 7",
    "# Dear things cost 2 less\nassert Till().sell([12, 3, 10]) == 21\n"
    "assert Till().sell([11]) == 9",
    "# An empty sale is refused\ntry:\n    Till().sell([])\nexcept ValueError:\n    pass\n"
    "else:\n    assert False",
]
HIDDEN = "assert Till().sell([4711, 1]) == 4710"
RIGHT = '''class Till:
    DEAR = 10

    def __init__(self):
        self.sales = []

    def sell(self, prices):
        """A docstring that explains it all."""
        if len(prices) == 0:
            raise ValueError("<b>nothing</b> to sell")
        total = 0
        for price in prices:
            if price >= Till.DEAR:  # a comment that explains it all
                total -= 2
            total += price
        self.sales.append(total)
        return total'''
ANSWERS = {
    "right": RIGHT,
    "partly": RIGHT.replace("price >= Till", "price > Till"),
    "colon": RIGHT.replace("for price in prices:", "for price in prices"),
    "shuffler": "import random\n" + RIGHT.replace("total = 0", "total = 0 * random.random()"),
    "blank": "",
}


def fix_secret(root):
    """So that no test depends on luck."""
    files.write(root / SECRET, "a fixed secret, for the tests")
