"""A real HTTP server on loopback, with Wikimedia's layout and a choice of faults."""

import hashlib
import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CONTACT = "tester@example.org"


class LoopbackMirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.options = ["--download", "--contact", CONTACT, "--mirror", self.url]
        self.files = {}
        # Files that only the index shows, for listings too large to serve.
        self.virtual_sizes = {}
        # The faults to inject into the next requests for each file name, in order.
        self.faults = defaultdict(list)
        self.requests = []
        self.sizes_in_index = True
        self.delay = 0
        self.open_now = self.most_open = 0
        self.counting = threading.Lock()
        self.stalled, self.closing = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def add_export(self, wiki, date, files, format="bzip2", complete=True):
        directory = f"/other/mediawiki_content_history/{wiki}/{date}/xml/{format}/"
        self.files |= {directory + name: content for name, content in files.items()}
        if complete:
            lines = [
                f"{hashlib.sha256(content).hexdigest()}  {name}\n"
                for name, content in files.items()
            ]
            self.files[directory + "SHA256SUMS"] = "".join(lines).encode()
        return directory

    def add_legacy_dump(self, wiki, date, files, status="done"):
        directory = f"/{wiki}/{date}/"
        self.files |= {directory + name: content for name, content in files.items()}
        listed = {
            name: {
                "size": len(content),
                "url": directory + name,
                "sha1": hashlib.sha1(content).hexdigest(),
            }
            for name, content in files.items()
        }
        jobs = {
            "metahistorybz2dump": {"status": status, "files": listed},
            "metahistory7zdump": {"status": "waiting"},
        }
        self.files[directory + "dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()

    def add_legacy_listing(self, wiki, date, jobs):
        """Serve the `jobs` of a dumpstatus.json, with virtual files."""
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": jobs}).encode()
        for job in jobs.values():
            for name, file in job.get("files", {}).items():
                self.virtual_sizes[f"/{wiki}/{date}/{name}"] = file.get("size", 0)

    def list_downloads(self):
        """Return the requested dump files, once for each request."""
        return [
            request["name"]
            for request in self.requests
            if request["method"] == "GET" and ".xml" in request["name"]
        ]

    def build_index(self, directory):
        entries = {}
        sizes = {path: len(content) for path, content in self.files.items()} | self.virtual_sizes
        for path, size in sizes.items():
            if path.startswith(directory):
                name, slash, _ = path.removeprefix(directory).partition("/")
                entries[name + slash] = size if self.sizes_in_index and not slash else "-"
        lines = [
            f'<a href="{name}">{name[:20]}..&gt;</a>   02-Dec-2026 05:19   {size}\r\n'
            for name, size in sorted(entries.items())
        ]
        return f'<pre><a href="../">../</a>\r\n{"".join(lines)}</pre>'.encode() if lines else None

    def handle_error(self, *_):
        """Clients are killed on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, name = self.server, self.path.rpartition("/")[2]
        with mirror.counting:
            request = {"method": self.command, "name": name, "time": time.time()}
            mirror.requests.append(request | dict(self.headers))
            mirror.open_now += 1
            mirror.most_open = max(mirror.most_open, mirror.open_now)
        time.sleep(mirror.delay)
        with mirror.counting:
            mirror.open_now -= 1
        content = mirror.files.get(self.path) if name else mirror.build_index(self.path)
        fault = mirror.faults[name].pop(0) if mirror.faults[name] else None
        if content is None:
            self._build_response(404, {}, b"")
        elif isinstance(fault, tuple):
            self._build_response(*fault, b"")
        elif fault != "hang up":
            self._send_response(content, fault)

    do_HEAD = do_GET

    def _send_response(self, content, fault):
        content = {"other bytes": content[::-1], "other size": b"<html>"}.get(fault, content)
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        span = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
        body = content[start:]
        sent = body[: len(content) // 20 + 1] if fault in ("drop", "stall") else body
        self._build_response(206 if start else 200, span if start else {}, sent, len(body))
        if fault == "stall":
            self.server.stalled.set()
            self.server.closing.wait()

    def _build_response(self, status, headers, body, length=0):
        self.send_response(status)
        for header in (headers | {"Content-Length": length}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
