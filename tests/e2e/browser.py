"""Drives headless Chromium through the DevTools protocol, over a pair of pipes."""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time

PATIENCE_S = 60
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")

# It can resolve no name, uses no proxy and starts no traffic of its own, so it reaches only the
# loopback addresses that a test opens. Its sandbox cannot start as root or in most containers.
FLAGS = """
    --headless --no-sandbox --no-first-run --remote-debugging-pipe --disable-gpu --disable-sync
    --disable-background-networking --disable-component-update --disable-default-apps
    --disable-domain-reliability --disable-extensions --disable-breakpad --disable-dev-shm-usage
    --no-pings --no-proxy-server --password-store=basic
"""
NO_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
MODIFIERS = {"Control": 2, "Shift": 8}


def find_chromium():
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(prefix="arrayd-", ignore_cleanup_errors=True)
        (its_input, self.output), (self.input, its_output) = os.pipe(), os.pipe()
        # Chromium expects its ends as descriptors 3 and 4.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)]
        self.process = subprocess.Popen(
            ["bash", "-c", f'exec "$@" 3<&{ends[0]} 4>&{ends[1]}', "bash", find_chromium()]
            + [*FLAGS.split(), NO_NAMES, f"--user-data-dir={self.profile.name}", "about:blank"],
            pass_fds=ends,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for end in (its_input, its_output, *ends):
            os.close(end)
        self.unread, self.count, self.events = b"", 0, []

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.input], [], [], PATIENCE_S)[0], "Chromium does not answer"
            piece = os.read(self.input, 1 << 20)
            assert piece, "Chromium has ended"
            self.unread += piece
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def send(self, method, session=None, **parameters):
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters}
        os.write(self.output, json.dumps(command | (session or {})).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            self.events.append(message)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def close(self):
        try:
            self.send("Browser.close")
            self.process.wait(PATIENCE_S)
        finally:
            self.process.kill()
            os.close(self.input)
            os.close(self.output)
            self.profile.cleanup()


class Tab:
    """Its methods take CSS selectors, and wait for what they name. It must end without problems."""

    def __init__(self, browser, port):
        self.browser, self.origin = browser, f"http://127.0.0.1:{port}"
        browser.events.clear()
        self.target = browser.send("Target.createTarget", url="about:blank")
        self.session = browser.send("Target.attachToTarget", flatten=True, **self.target)
        for domain in ("Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1280, 900)
        self.send("Page.navigate", url=f"{self.origin}/")

    def send(self, method, **parameters):
        return self.browser.send(method, self.session, **parameters)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.browser.send("Target.closeTarget", **self.target)
        assert not self.problems(), self.problems()

    def evaluate(self, script):
        reply = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"].get("description"))
        return reply["result"].get("value")

    def wait(self, script):
        """Its first true value. It may throw until then, as it does while the page loads."""
        end, problem = time.monotonic() + PATIENCE_S, None
        while time.monotonic() < end:
            try:
                if value := self.evaluate(script):
                    return value
            except RuntimeError as error:
                problem = error
            time.sleep(0.02)
        page = self.evaluate("document.body.innerText")
        raise AssertionError(f"never true: {script}\n{problem}\n{self.problems()}\n{page}")

    @staticmethod
    def node(selector, text=""):
        """A script for the first visible element that has the text."""
        return (
            f"[...document.querySelectorAll({json.dumps(selector)})].find((node) =>"
            f" node.checkVisibility() && node.textContent.includes({json.dumps(text)}))"
        )

    def text(self, selector, containing=""):
        return self.wait(f"{self.node(selector, containing)}.textContent")

    def texts(self, selector):
        """Those that are there now."""
        nodes = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{nodes}].map((node) => node.textContent)")

    def wait_gone(self, selector, text=""):
        self.wait(f"!{self.node(selector, text)}")

    def click(self, selector, text=""):
        x, y = self.wait(f"""((node) => {{
            node.scrollIntoView({{block: "nearest"}});
            const {{x, y, width, height}} = node.getBoundingClientRect();
            const point = [x + width / 2, y + height / 2];
            return node.contains(document.elementFromPoint(...point)) && point;
        }})({self.node(selector, text)})""")
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        """Each is a character, a key's name, or one after modifiers, as in Control+Enter."""
        for chord in keys:
            *held, key = chord.split("+") if len(chord) > 1 else [chord]
            text = "" if "Control" in held else {"Enter": "\r"}.get(key, key * (len(key) == 1))
            code = KEY_CODES.get(key) or (ord(key.upper()) if key.isalnum() else 0)
            event = {"key": key, "windowsVirtualKeyCode": code}
            event["modifiers"] = sum(MODIFIERS[name] for name in held)
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def fill(self, selector, text):
        self.wait(f"((node) => (node.focus(), node.select(), true))({self.node(selector)})")
        self.send("Input.insertText", text=text)

    def drop(self, *paths):
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.send("Input.dispatchDragEvent", type=kind, x=300, y=20, data=data)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **metrics)

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", features=features)

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def heard(self, method):
        return [
            event["params"]
            for event in self.browser.events
            if event.get("method") == method and event.get("sessionId") == self.session["sessionId"]
        ]

    def problems(self):
        """Uncaught exceptions, breaches of the security policy, and requests to anywhere else."""
        thrown = [each["exceptionDetails"] for each in self.heard("Runtime.exceptionThrown")]
        logged = [each["entry"] for each in self.heard("Log.entryAdded")]
        urls = [each["request"]["url"] for each in self.heard("Network.requestWillBeSent")]
        return [
            *(each.get("exception", each).get("description", each) for each in thrown),
            *(each for each in logged if each["level"] == "error" and each["source"] != "network"),
            *(url for url in urls if not url.removeprefix("blob:").startswith(f"{self.origin}/")),
        ]
