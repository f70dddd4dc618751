"""Draws the questions of `cardkit.questions` as a quiz: for an LMS, on paper, or as JSON."""
