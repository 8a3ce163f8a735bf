"""The system's Chromium, with its own use of the network turned off."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--enable-unsafe-swiftshader",
]


@contextmanager
def chromium(*arguments):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))))
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program, args=[*OFFLINE, *arguments])) as opened,
    ):
        yield opened
