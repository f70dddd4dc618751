"""The machinery of a check: running code within limits, and saying what went wrong."""
