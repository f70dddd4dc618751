"""nbgrader's gradebook, and where each student stands in it."""

from cardlab.aliases import old_names

__getattr__ = old_names(__name__)
