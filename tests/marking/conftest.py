from marked import graded  # noqa: F401
from marking_page import page, root  # noqa: F401
