"""Fixtures and setup that several test files share."""

import inspect
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# dbt calls inspect.getmodule on each stack frame. Uncached, xdist's frames scan all modules.
inspect.modulesbyfile["<string>"] = "__main__"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
