"""How good a lab's tests are, and the specimens that show it."""

from cardlab.aliases import old_names

__getattr__ = old_names(__name__)
