"""Turns a hand-in into a result: reads, tidies, runs and scores it, without a gradebook."""
