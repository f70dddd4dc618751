"""Finds the cause of a failure in the record of its run. It knows nothing about cards.

Each rule states a fact: what a line did. It suggests no edit, so no grade depends on it.
"""

from dataclasses import replace

from cardkit.diagnosis import Diagnosis
from cardkit.diagnosis.causes import first
from cardkit.facts import classes, origins, raising, results, state, statements
from cardkit.facts.scene import Scene

# Each of these is a fault, whatever the task.
_FAULTS = (
    statements.replaced,
    statements.out_of_reach,
    state.never_set,
    state.never_stored,
    state.stored_in_class,
    statements.always_true,
    statements.misassigned,
    raising.not_raised,
    results.returned_nothing,
    results.not_kept,
    results.no_property,
    results.not_filled_in,
    statements.cut_short,
    statements.overwritten,
    results.class_shown,
    raising.hidden,
)
# These say which line decided the outcome. What it should do instead is for the hint to say.
_LEADS = (
    classes.not_a_class,
    classes.lost_members,
    classes.not_abstract,
    state.repeated,
    origins.not_text,
    origins.used_up,
    raising.not_caught,
    origins.never_equal,
    raising.let_through,
    raising.refused,
    raising.assignable,
    origins.of_crash,
    origins.unhashable,
    origins.wrong_type,
    origins.wrong_class,
    origins.constant,
    origins.wrong_text,
    state.shared,
    state.unchanged,
    statements.endless,
    classes.not_comparable,
    classes.other_hash,
)


def fault(scene: Scene) -> Diagnosis | None:
    return first(_FAULTS, scene)


def lead(scene: Scene) -> Diagnosis | None:
    found = first(_LEADS, scene)
    return found and replace(found, is_lead=True)
