"""For lab 4: run the student's own pytest tests on any version of `winners`.

No version lives here: the visible checks use the student's, and each hidden test brings its own.
"""

from cardkit.checking.probe import Probe
from cardkit.notebook import own_tests
from cardkit.notebook.own_tests import Version


def passes(t: Probe, version: Version) -> None:
    """Require that every test passes on this version, and that the tests are able to fail."""
    own_tests.passes(t, "winners", version)


def catches(t: Probe, right: Version, faulty: Version, hint: str = "") -> None:
    """Require a test that fails on the faulty version and passes on the right one."""
    own_tests.catches(t, "winners", right, faulty, hint)
