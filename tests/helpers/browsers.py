"""Chromium, Firefox and WebKit behind one small WebDriver client. Each skips its tests where it is not installed.

A page under test is loaded in a frame, since no browser lets its window be as narrow as a phone.
"""

import json
import math
import os
import shutil
import signal
import socket
import subprocess
import tarfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

NAMES = ["chromium", "firefox", "webkit"]
PHONE, PROJECTOR = (375, 667), (1280, 720)
PATIENCE = 180  # seconds. Tests wait for conditions, and a busy machine must not fail them
TAB, ENTER, CONTROL, ESCAPE = "\ue004", "\ue007", "\ue009", "\ue00c"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"
ASIDE = 5  # pixels. Quick clicks that are closer than this make a double click
AXE = "axe-core@4.14.1"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the key of an element's id, as WebDriver defines it

FRAME = """<!doctype html><link rel="icon" href="data:,"><body style="margin:0;overflow:hidden">
<iframe style="border:0;display:block"></iframe><script>
const trouble = [], frame = document.querySelector("iframe");
frame.addEventListener("load", () => {
  for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
    frame.contentWindow.addEventListener(kind, (e) => trouble.push(String(e.message ?? e.reason ?? e.blockedURI)));
});
window.trouble = trouble;
</script>"""

# Whether all of an element is within the window and every ancestor that clips it, and nothing lies over its middle.
IN_VIEW = """element => {
  const box = element.getBoundingClientRect(), frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let above = element.parentElement; above; above = above.parentElement)
    if (getComputedStyle(above).overflow !== "visible") frames.push(above.getBoundingClientRect());
  const holds = (f) =>
    f.left <= box.left + 1 && f.right >= box.right - 1 && f.top <= box.top + 1 && f.bottom >= box.bottom - 1;
  const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return box.height > 0 && frames.every(holds) && element.contains(top);
}"""


def eventually(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class PlainHost(SimpleHTTPRequestHandler):
    """It calls scripts plain text, as `http.server` may on Windows, and notes what it is asked."""

    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/plain", ".css": "text/css"}
        return known.get(Path(path).suffix, "application/octet-stream")

    def log_message(self, *_):
        self.server.asked.append(self.requestline)


@contextmanager
def hosting(folder, handler=PlainHost):
    (folder / "frame.html").write_text(FRAME)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.asked, server.folder, server.origin = [], folder, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def axe_source(folder):
    """The accessibility checker, from npm."""
    command = [shutil.which("npm"), "pack", AXE, "--ignore-scripts", "--prefer-offline"]
    if not command[0] or subprocess.run(command, cwd=folder, capture_output=True).returncode:
        pytest.skip(f"npm cannot fetch {AXE}")
    with tarfile.open(next(folder.glob("axe-core*.tgz"))) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


class Page:
    """What a reader does and sees. `send(command, **arguments)` takes the commands of `PATHS`."""

    def __init__(self, name, send):
        self.name, self.send = name, send
        self.pointer = (0, 0)
        send("SetTimeouts", script=1000 * PATIENCE)
        send("SetWindowRect", width=1400, height=950)

    def visit(self, host, path, size=PROJECTOR):
        self.send("Navigate", url=f"{host.origin}/frame.html")
        self.in_frame(f"frame.src = {json.dumps(path)}", size)

    def reload(self):
        self.in_frame("frame.contentWindow.location.reload()")

    def in_frame(self, loading, size=PROJECTOR):
        self.send("SwitchToFrame", id=None)
        script = f"""([width, height]) => new Promise((loaded) => {{
          const frame = Object.assign(document.querySelector("iframe"), {{ width, height }});
          frame.onload = () => setTimeout(loaded);
          {loading};
        }})"""
        self.run(script, size)
        self.send("SwitchToFrame", id=0)

    def resize(self, size):
        self.run("([width, height]) => void Object.assign(frameElement, { width, height })", size)

    def trouble(self):
        """The errors that the page has raised since this was last asked."""
        return self.run("() => top.trouble.splice(0)")

    def run(self, function, *arguments):
        return self.send("ExecuteScript", script=f"return ({function})(...arguments)", args=list(arguments))

    def settle(self):
        """Wait for the workbench's answers, or for a large tree's data. Other pages have nothing to wait for."""
        self.run("""async () => {
          do await new Promise((done) => setTimeout(done, 5));
          while (document.body.getAttribute("aria-busy") === "true");
        }""")

    def each(self, selector, function="element => element.textContent"):
        return self.run(f"selector => Array.from(document.querySelectorAll(selector), {function})", selector)

    def text(self, selector):
        return self.each(selector, "element => element.innerText")[0]

    def value(self, selector):
        return self.each(selector, "element => element.value")[0]

    def attribute(self, selector, name):
        return self.each(selector, f"element => element.getAttribute('{name}')")[0]

    def focused(self):
        return self.run("() => document.activeElement.id")

    def in_view(self, selector):
        self.run("async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }")
        return set(self.each(selector, IN_VIEW)) == {True}

    def element(self, selector):
        return self.send("FindElement", using="css selector", value=selector)

    def mouse(self, *actions):
        source = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions}
        self.send("PerformActions", actions=[source])
        for action in actions:
            if action["type"] == "pointerMove":
                self.pointer = (action["x"], action["y"])

    def over(self, selector, x=0):
        """The action that moves the mouse to an element, and `x` pixels right of its middle."""
        find = """selector => {
          const element = document.querySelector(selector);
          element.scrollIntoView({ block: "nearest", inline: "nearest" });
          const box = element.getBoundingClientRect();
          return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        }"""
        middle, y = self.run(find, selector)
        return {"type": "pointerMove", "x": middle + x, "y": y, "duration": 0}

    def click(self, selector):
        """Click right of the middle, or left of it if the mouse is there already: that would be a double click."""
        move = self.over(selector, ASIDE)
        if math.dist(self.pointer, (move["x"], move["y"])) < ASIDE:
            move["x"] -= 2 * ASIDE
        self.mouse(move, PRESS, RELEASE)
        self.settle()

    def double_click(self, selector):
        self.mouse(self.over(selector), PRESS, RELEASE, PRESS, RELEASE)
        self.settle()

    def keys(self, text, held=None):
        """Type, without waiting for the page."""
        presses = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        if held:
            presses = [{"type": "keyDown", "value": held}, *presses, {"type": "keyUp", "value": held}]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": presses}])

    def type(self, selector, text):
        """Type over what a field holds."""
        self.each(selector, "field => { field.focus(); field.select(); }")
        self.keys(text)
        self.settle()

    def put(self, selector, value):
        """Set a field or a list as its picker would. An item of a list is named by its value or its text."""
        script = """(selector, value) => {
          const field = document.querySelector(selector);
          field.value = Array.from(field.options ?? []).find((option) => option.text === value)?.value ?? value;
          for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
        }"""
        self.run(script, selector, value)
        self.settle()

    def violations(self, axe):
        """What the accessibility checker finds."""
        self.send("ExecuteScript", script=f"if (!window.axe) {{ {axe} }}", args=[])
        check = "async () => (await axe.run(document, { iframes: false, preload: false })).violations"
        return [(found["id"], node["html"]) for found in self.run(check) for node in found["nodes"]]


PRESS, RELEASE = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}

# Firefox's names for the commands, and their paths in the W3C's protocol.
PATHS = {
    "SetTimeouts": "POST timeouts",
    "SetWindowRect": "POST window/rect",
    "Navigate": "POST url",
    "SwitchToFrame": "POST frame",
    "ExecuteScript": "POST execute/sync",
    "FindElement": "POST element",
    "ElementSendKeys": "POST element/{id}/value",
    "PerformActions": "POST actions",
    "GetWindowHandle": "GET window",
    "NewWindow": "POST window/new",
    "SwitchToWindow": "POST window",
    "CloseWindow": "DELETE window",
    "DevTools": "POST goog/cdp/execute",  # Chromium alone
}


@contextmanager
def started(name, folder):
    """A `Page` in the browser of this name, which keeps its files in the folder."""
    with ExitStack() as stack:
        yield Page(name, {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}[name](stack, folder))


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def _launch(stack, command, **options):
    """The program and its children end with the stack."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True} | options
    process = stack.enter_context(subprocess.Popen(command, **options))

    @stack.callback
    def stop():
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)

    return process


def _chromium(stack, folder):
    arguments = ["--headless", "--no-sandbox", "--disable-gpu", "--lang=en-US", f"--user-data-dir={folder}"]
    options = {"binary": _program("chromium"), "args": arguments}
    return _session(stack, _program("chromedriver"), {"goog:chromeOptions": options})


def _webkit(stack, folder):
    """WebKitGTK cannot run without a screen, so it gets a virtual one."""
    driver, screen = _program("WebKitWebDriver"), [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1500x1100x24"]
    display = _launch(stack, screen, stdout=subprocess.PIPE).stdout.readline().decode().strip()
    own = {"DISPLAY": f":{display}", "HOME": str(folder), "LANG": "C.UTF-8", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    return _session(stack, driver, {}, env=os.environ | own)


def _session(stack, driver, capabilities, **options):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    _launch(stack, [driver, f"--port={port}"], **options)

    def request(method, path, body=None):
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        connection.request(method, path, json.dumps(body) if method == "POST" else None)
        with connection.getresponse() as response:
            value = json.load(response)["value"]
            assert response.status == 200, value
        connection.close()
        return value

    def is_listening():
        with suppress(ConnectionError):
            return request("GET", "/status")

    eventually(is_listening)
    session = "/session/" + request("POST", "/session", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]
    stack.callback(request, "DELETE", session)

    def send(command, **arguments):
        method, path = PATHS[command].format_map(arguments).split()
        return request(method, f"{session}/{path}", arguments)

    return send


def _firefox(stack, folder):
    """Debian has no driver for it. It speaks Marionette, whose messages are JSON after their length and a colon."""
    (folder / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [_program("firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote", "--profile", folder]
    process, announced = _launch(stack, command), folder / "MarionetteActivePort"
    port = eventually(lambda: process.poll() is not None or (announced.exists() and announced.read_text()))
    if port is True:
        pytest.skip("this firefox does not start")
    connection = stack.enter_context(socket.create_connection(("127.0.0.1", int(port)), timeout=PATIENCE))
    stream = stack.enter_context(connection.makefile("rwb"))

    def read():
        return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

    def send(command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        stream.write(b"%d:%s" % (len(message), message))
        stream.flush()
        _, _, error, result = read()
        assert not error, error
        return result.get("value", result) if isinstance(result, dict) else result

    read()
    send("NewSession")
    return send
