import pytest

from cardlab.course import Course
from cardlab.publishing.site.build import write_site
from courses import ROOT
from published import plain_server, visit


@pytest.fixture(scope="session")
def address(tmp_path_factory, request):
    """The site's address. Only the long tests need every lab."""
    folder = tmp_path_factory.mktemp("server")
    labs = [] if request.config.getoption("--full") else ["lab1_cards"]
    write_site(Course.find(ROOT), labs, folder / "our course")
    with plain_server(folder) as address:
        yield f"{address}/our%20course"


@pytest.fixture
def student(browser, address):
    with visit(browser, address) as visitor:
        yield visitor
