"""Where Chromium is on this machine."""

import os
import re
import shutil
from pathlib import Path

from scraping.failures import CapacityFailure, Shortage

HOW_TO_INSTALL = (
    "Install it with your package manager (apt install chromium) or with "
    "`playwright install --with-deps chromium`, or set GIFTY_CHROMIUM to its path."
)

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_PLAYWRIGHT_FOLDERS = ("~/.cache/ms-playwright", "~/Library/Caches/ms-playwright")
_PLAYWRIGHT_BUILDS = (
    "chromium-*/*/chrome",
    "chromium-*/*/*.app/Contents/MacOS/*",
    "chromium_headless_shell-*/*/*headless?shell",
)


def find_chromium(setting: str = "") -> str | None:
    """From the setting if there is one, else from PATH, else from Playwright's own install."""
    if setting.strip():
        return shutil.which(os.path.expanduser(setting.strip()))  # noqa: PTH111 (Path raises on ~nobody)
    return next(filter(None, map(shutil.which, (*_COMMANDS, *_playwright_builds()))), None)


def require_chromium(setting: str) -> str:
    if path := find_chromium(setting):
        return path
    problem = f"There is no Chromium at {setting}." if setting else "Chromium is not installed."
    raise CapacityFailure(Shortage.BROWSER_UNAVAILABLE, f"{problem} {HOW_TO_INSTALL}", retry_after=60)


def _playwright_builds() -> list[str]:
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    folders = [Path(folder).expanduser() for folder in ([chosen] if chosen else _PLAYWRIGHT_FOLDERS)]
    builds = [str(path) for folder in folders for build in _PLAYWRIGHT_BUILDS for path in folder.glob(build)]
    return sorted(builds, key=_revision, reverse=True)


def _revision(path: str) -> int:
    found = re.search(r"/chromium\w*-(\d+)/", path)
    return int(found[1]) if found else 0
