"""Marking by people: the page of `cardlab mark`, and sheets for helpers who mark elsewhere."""
