"""Headless browsers for the tests of pages: Chromium over its DevTools pipe, and Firefox over
Marionette.

    class Pages(BrowserCase):
        def test_search(self):
            self.browser.open((self.here / "index.html").as_uri())
            self.browser.press("/")
            self.browser.wait_for("document.activeElement.id == 'search'")

One browser serves all the tests of a class. In Chromium, a test fails if a page's script throws.
"""
import base64
import fcntl
import functools
import http.server
import json
import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

from harness import Case

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}
PATIENCE = 60  # seconds


class Browser:
    def wait_for(self, expression):
        """Returns the first true value. The page may be replaced meanwhile."""
        deadline, last = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if last := self.evaluate(expression):
                    return last
            except RuntimeError as error:
                last = error
            time.sleep(0.03)
        raise AssertionError(f"never true: {expression} (last: {last})")

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".map(each => each.textContent)")

    def click(self, selector):
        """With the mouse, so the element must be visible and not covered."""
        x, y = self.wait_for(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: 'center'}});
            const box = element.getClientRects()[0];
            [box.x + box.width / 2, box.y + box.height / 2] }}""")
        self.click_at(x, y)


class Chromium(Browser):
    program = CHROMIUM

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()

        def connect():
            """Chromium reads descriptor 3 and writes descriptor 4."""
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={self.profile.name}"],
            preexec_fn=connect, close_fds=False, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(replies)
        self.unread, self.sent, self.session = b"", 0, {}
        self.errors = []  # what the pages' scripts have thrown
        self.requests = []  # every URL that the pages have asked for
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Network.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.set_window()

    def close(self):
        os.close(self.commands)  # the browser ends with its pipe
        self.process.wait(PATIENCE)
        os.close(self.replies)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.replies], [], [], PATIENCE)[0]
            more = os.read(self.replies, 1 << 20) if ready else b""
            if not more:
                raise ConnectionError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        """Runs one method of the DevTools protocol, and returns its result."""
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.sent:
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
            elif message.get("method") == "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def evaluate(self, expression):
        """Works even where the page's own scripts are forbidden."""
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def open(self, url):
        self.call("Page.navigate", url=url)
        self.wait_for("document.readyState == 'complete'")

    def back(self):
        """As the button does. A script that left its own page might never be answered."""
        history = self.call("Page.getNavigationHistory")
        self.call("Page.navigateToHistoryEntry",
                  entryId=history["entries"][history["currentIndex"] - 1]["id"])

    def click_at(self, x, y):
        for event in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=event, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        """Each key is a character, or one of KEY_CODES."""
        for key in keys:
            text = key if len(key) == 1 else "\r" if key == "Enter" else ""
            for event in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=event, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def set_window(self, width=1280, height=800, dark=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])

    def screenshot(self):
        """The window, as the bytes of a PNG file."""
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])


class Firefox(Browser):
    program = FIREFOX
    KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c", "ArrowUp": "\ue013",
            "ArrowDown": "\ue015"}

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.errors, self.requests = [], []
        home = Path(self.profile.name)
        (home / "user.js").write_text('user_pref("marionette.port", 0);\n'
                                      'user_pref("network.proxy.type", 0);\n'
                                      'user_pref("network.dns.disabled", true);\n')
        self.process = subprocess.Popen(
            [FIREFOX, "--headless", "--marionette", "--profile", home],
            env={**os.environ, "HOME": str(home)}, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        port, deadline = home / "MarionetteActivePort", time.monotonic() + PATIENCE
        while not (port.exists() and port.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        self.socket = socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE)
        self.replies = self.socket.makefile("rb")
        self.receive()
        self.call("NewSession")

    def close(self):
        self.replies.close()
        self.socket.close()
        self.process.terminate()
        self.process.wait(PATIENCE)
        self.profile.cleanup()

    def receive(self):
        size = b"".join(iter(lambda: self.replies.read(1) or b":", b":"))
        return json.loads(self.replies.read(int(size)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self.receive()
        if error:
            raise RuntimeError(f"{command}: {error['message']}")
        return result

    def evaluate(self, expression):
        """In a sandbox of the driver's, which the page's policy does not bind."""
        return self.call("ExecuteScript", script="return eval(arguments[0])", args=[expression],
                         sandbox="default")["value"]

    def open(self, url):
        self.call("Navigate", url=url)

    def back(self):
        self.call("Back")

    def click_at(self, x, y):
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": [
            {"type": "pointerMove", "x": round(x), "y": round(y)},
            {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]}])

    def press(self, *keys):
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": [
            {"type": event, "value": self.KEYS.get(key, key)}
            for key in keys for event in ("keyDown", "keyUp")]}])

    def set_window(self, width=1280, height=800):
        """Its windows are no narrower than about 500 pixels."""
        self.call("SetWindowRect", width=width, height=height)


class BrowserCase(Case):
    kind = Chromium

    @classmethod
    def setUpClass(cls):
        if not cls.kind.program:
            raise unittest.SkipTest(f"{cls.kind.__name__} is not installed")
        cls.browser = cls.kind()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.browser.open("about:blank")
        self.browser.set_window()
        self.browser.errors.clear()
        self.browser.requests.clear()

    def tearDown(self):
        self.browser.evaluate("0")  # collects the last events
        self.assertEqual(self.browser.errors, [])

    def serve(self, headers):
        """Serves the test's directory on the loopback address, and returns its URL."""
        class Handler(http.server.SimpleHTTPRequestHandler):
            def end_headers(self):
                for name, value in headers.items():
                    self.send_header(name, value)
                super().end_headers()

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Handler, directory=self.here))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/"
