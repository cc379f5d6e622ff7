"""Headless Chromium for the tests of pages, driven over its DevTools pipe.

    class Pages(BrowserCase):
        def test_search(self):
            self.browser.open((self.here / "index.html").as_uri())
            self.browser.press("/")
            self.browser.wait_for("document.activeElement.id == 'search'")

One browser serves all the tests of a class. A test fails if a page's script throws.
"""
import base64
import fcntl
import functools
import http.server
import json
import os
import select
import shutil
import subprocess
import tempfile
import threading
import time
import unittest

from harness import Case

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--remote-debugging-pipe",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}
PATIENCE = 60  # seconds


class Browser:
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

    def open(self, url):
        self.call("Page.navigate", url=url)
        self.wait_for("document.readyState == 'complete'")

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


@unittest.skipUnless(CHROMIUM, "chromium is not installed")
class BrowserCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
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
