"""The console in the browser, and recordings that it can replay."""

from pathlib import Path

CONSOLE_PAGE = Path(__file__).with_name("static")
