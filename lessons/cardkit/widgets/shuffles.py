"""The two shuffles that lesson 3 compares."""

import random


def naive_swap(items: list[int]) -> None:
    for place in range(len(items)):
        other = random.randrange(len(items))
        items[place], items[other] = items[other], items[place]


def fisher_yates(items: list[int]) -> None:
    for place in range(len(items)):
        other = random.randrange(place, len(items))
        items[place], items[other] = items[other], items[place]


SHUFFLES = {"Naive swap": naive_swap, "Fisher-Yates": fisher_yates}
