"""Debian's Firefox, through WebDriver BiDi. Playwright drives only its own build."""

import json
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

TIMEOUT_SECONDS = 60


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._send_command("session.new", capabilities={})
        self._context = self._send_command("browsingContext.create", type="tab")["context"]

    def open_page(self, url):
        options = {"context": self._context, "url": url, "wait": "complete"}
        self._send_command("browsingContext.navigate", **options)

    def evaluate(self, expression):
        options = {"target": {"context": self._context}, "awaitPromise": True}
        return self._send_command("script.evaluate", expression=expression, **options)["result"][
            "value"
        ]

    def read_text(self, selector):
        """Wait for the element, and return its text."""
        return self.evaluate(f"""(async () => {{
            while (!document.querySelector({selector!r})) await new Promise(requestAnimationFrame);
            return document.querySelector({selector!r}).textContent;
        }})()""")

    def click_element(self, selector):
        event = "new MouseEvent('click', {bubbles: true})"
        self.evaluate(f"document.querySelector({selector!r}).dispatchEvent({event})")

    def _send_command(self, method, **parameters):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        reply = json.loads(self._socket.recv(TIMEOUT_SECONDS))
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def launch_firefox(profile_directory):
    path = shutil.which("firefox-esr") or pytest.skip("firefox-esr is not on PATH")
    command = [path, "--headless", "--remote-debugging-port=0", "--profile", profile_directory]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "ws://" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
