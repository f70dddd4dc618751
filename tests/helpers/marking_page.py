"""The marking page in Chromium. A test module gives the fixture `served`: path, address, token."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from browser import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def root(served):
    return served[0]


@pytest.fixture
def page(served, browser):
    _, address, token = served
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(f"{address}/?token={token}")
        expect(page.locator("main:visible")).to_be_visible()
        yield page
        assert faults == []


def press(page, *keys):
    """Press these keys with no pause, and wait until the page has dealt with them."""
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def find(page, student):
    press(page, "/", *student, "Enter")


def mark(root, student, name="compare"):
    with closing(sqlite3.connect(root / "gradebook.db")) as db:
        query = """SELECT manual_score FROM grade g JOIN base_cell c ON c.id = g.cell_id
            JOIN submitted_notebook n ON n.id = g.notebook_id
            JOIN submitted_assignment s ON s.id = n.assignment_id
            WHERE student_id = ? AND name = ?"""
        return db.execute(query, [student, name]).fetchone()[0]
