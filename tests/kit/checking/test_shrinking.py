"""`cardkit.shrink`."""

import cardkit


def test_a_sequence_shrinks_until_no_part_can_go():
    assert cardkit.shrink([3, 1, 4, 1, 5], lambda some: len(set(some)) < len(some)) == [1, 1]
    assert cardkit.shrink("a(b)c", lambda text: "(" in text and ")" in text) == "()"
    assert cardkit.shrink((1, 2), lambda _: True) == ()


def test_any_case_shrinks_by_its_own_steps_within_the_tries():
    assert cardkit.shrink(100, lambda n: n >= 7, lambda n: [n // 2, n - 1]) == 7
    assert cardkit.shrink(100, lambda n: True, lambda n: [n - 1], tries=5) == 95
