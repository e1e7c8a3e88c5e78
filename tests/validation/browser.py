"""Opens the viewer in the system's Chromium, or in the one that RESCUESIM_CHROMIUM names."""

import io
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, ConsoleMessage, sync_playwright

from binary import BINARY

CHROMIUM = os.environ.get("RESCUESIM_CHROMIUM") or shutil.which("chromium")
LAPTOP = (1366, 768)
PHONE = (390, 800)

SETTLE = """async () => {
    const { player, course } = (await import("./main.js")).viewer;
    const picture = () => new Promise(requestAnimationFrame);
    const isCharted = () => course.isLive || course.series("score").length > course.last;
    while (player.isSeeking || !isCharted()) await picture();
    await picture();
    await picture();
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    if not CHROMIUM:
        raise RuntimeError("install Chromium, or name it in RESCUESIM_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@contextmanager
def serving(*arguments: object, binary: Path = BINARY) -> Iterator[str]:
    """Runs `view` or `run --view`, and gives its URL."""
    command = [str(word) for word in (binary, *arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            if not url.startswith("http://"):
                raise RuntimeError(f"{' '.join(command)} printed no URL")
            yield url
        finally:
            server.terminate()


class Tab:
    """One that is narrower than it is high is a phone's, with touch."""

    def __init__(self, browser: Browser, size: tuple[int, int] = LAPTOP) -> None:
        width, height = size
        self.page = browser.new_page(
            viewport={"width": width, "height": height},
            is_mobile=width < height,
            has_touch=width < height,
        )
        self.errors: list[str] = []
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def _note(self, message: ConsoleMessage) -> None:
        # Chromium reports a faulty WebGL call as a mere warning.
        if message.type == "error" or "INVALID_" in message.text:
            self.errors.append(message.text)

    def open(self, url: str) -> None:
        self.page.goto(url)
        self.settle()

    def settle(self) -> None:
        """Waits until the cycle that was asked for is on the screen, and the tallies have come."""
        self.page.evaluate(SETTLE)

    def ask(self, expression: str) -> Any:
        """The value of JavaScript that may use `viewer`."""
        return self.page.evaluate(f"import('./main.js').then(({{ viewer }}) => ({expression}))")

    def screenshot(self) -> Image.Image:
        self.settle()
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
