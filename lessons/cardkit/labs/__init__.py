"""A lab's own helpers and widgets: `cardkit.labs.rules` is labkit/rules.py beside its notebooks."""

import os

from cardkit.code.frames import LABKIT
from cardkit.lazy import members

__path__.insert(0, os.path.abspath(LABKIT))
__getattr__ = members(__name__)
