"""Real browsers for the tests of both pages. Each skips its test where it is not installed."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

PHONE, PROJECTOR = {"width": 375, "height": 667}, {"width": 1280, "height": 720}
PATIENCE = 180_000  # milliseconds. Tests wait for conditions, and a busy machine must not fail them

# Whether all of an element is within the window, and within every ancestor that clips it.
IN_VIEW = """element => {
  const box = element.getBoundingClientRect(), frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let above = element.parentElement; above; above = above.parentElement)
    if (getComputedStyle(above).overflow !== "visible") frames.push(above.getBoundingClientRect());
  const holds = (f) =>
    f.left <= box.left + 1 && f.right >= box.right - 1 && f.top <= box.top + 1 && f.bottom >= box.bottom - 1;
  return box.height > 0 && frames.every(holds);
}"""


def in_view(page, selector):
    """Once the page has laid itself out, and in one go, since drawing replaces elements."""
    script = f"""async selector => {{
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      const found = [...document.querySelectorAll(selector)];
      return found.length > 0 && found.every({IN_VIEW});
    }}"""
    return page.evaluate(script, selector)


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


def eventually(look, seconds=PATIENCE / 1000):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


class Firefox:
    """Driven by Marionette, whose messages are JSON after their length and a colon."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._read()
        self.send("NewSession")

    def _read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result and result.get("value")

    def _element(self, selector):
        (reference,) = self.send("FindElement", using="css selector", value=selector).values()
        return reference

    def on(self, selector, function):
        script = f"return ({function})(document.querySelector(arguments[0]))"
        return self.send("ExecuteScript", script=script, args=[selector])

    def in_view(self, selector):
        return eventually(lambda: self.on(selector, IN_VIEW))

    def text(self, selector):
        return self.on(selector, "element => element.textContent")

    def click(self, selector):
        self.send("ElementClick", id=self._element(selector))

    def type(self, selector, text):
        self.send("ElementClear", id=self._element(selector))
        self.send("ElementSendKeys", id=self._element(selector), text=text)


@contextmanager
def firefox(profile):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox")
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = eventually(lambda: process.poll() is not None or (announced.exists() and announced.read_text()))
            if port is True:
                pytest.skip("this firefox does not start")
            with socket.create_connection(("127.0.0.1", int(port)), timeout=PATIENCE / 1000) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
