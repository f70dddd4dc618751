import os

import pytest
from filelock import FileLock

from cardlab.course import Course
from cardlab.publishing.site.build import write_site
from courses import ROOT
from published import plain_server, visit


@pytest.fixture(scope="session")
def published_site(tmp_path_factory, request):
    """The site's folder. Only the long tests need every lab."""
    folder = tmp_path_factory.getbasetemp()
    folder = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "server"
    folder.mkdir(exist_ok=True)
    labs = [] if request.config.getoption("--full") else ["lab1_cards"]
    with FileLock(folder / "lock"):  # it is built once for all processes
        if not (folder / "our course" / "index.html").exists():
            write_site(Course.find(ROOT), labs, folder / "our course")
    return folder / "our course"


@pytest.fixture(scope="session")
def address(published_site):
    with plain_server(published_site.parent) as address:
        yield f"{address}/our%20course"


@pytest.fixture
def student(browser, address):
    with visit(browser, address) as visitor:
        yield visitor
