from marked import graded  # noqa: F401
