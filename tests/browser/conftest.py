import os

import pytest

from tests.browser import harness


@pytest.fixture(scope="package")
def browser():
    if not harness.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def address(browser):
    with harness.server() as (address, _):
        yield address


@pytest.fixture
def new_visitor(browser, address):
    visitors = []

    def make(at=address, **options):
        visitors.append(harness.Visitor(browser, at, **options))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
