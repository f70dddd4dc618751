"""Helpers for the checks of one lab each. Nothing else imports them."""

from cardkit.lazy import members

__getattr__ = members(__name__)
