"""An HTTP client that follows Wikimedia's policy: a contact, three connections and backoff."""

import getpass
import hashlib
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import requests
import urllib3
from filelock import FileLock, Timeout

from plainly.errors import NoticeLogger, PlainlyError, list_causes
from plainly.files import write_text
from plainly.storage.home import Home

MAX_CONNECTIONS = 3
INITIAL_DELAY_SECONDS = 1.0
MAX_WAIT_SECONDS = 3600
_SLOT_POLL_SECONDS = 0.05
TIMEOUT_SECONDS = (15, 60)  # to connect, and between bytes


class TransientError(Exception):
    """A failure that a retry may resolve."""


class NotFoundError(PlainlyError):
    """The mirror has no such file."""


_RETRYABLE_ERRORS = (TransientError, requests.RequestException, urllib3.exceptions.HTTPError)


def require_contact(contact: str | None) -> None:
    """Raise `PlainlyError` if `contact` is empty."""
    if not contact:
        raise PlainlyError("Wikimedia requires a contact address: add --contact you@example.org")


class Client:
    """A thread-safe client whose limits also hold across processes, through lock files.

    Args:
        home: Holds the lock files and the server's Retry-After time.
        contact: The email address or URL for the User-Agent header.
        log_notice: Receives messages about retries and waits.
        can_wait: If false, the client fails instead of retrying or waiting.
    """

    def __init__(
        self, home: Home, contact: str | None, log_notice: NoticeLogger, can_wait: bool = True
    ) -> None:
        require_contact(contact)
        self.log_notice = log_notice
        self._home = home
        self._user_agent = f"plainly/{version('plainly')} ({contact})"
        self._can_wait = can_wait
        self._stopped = threading.Event()
        self._is_down = False

    def stop_transfers(self) -> None:
        self._stopped.set()

    def wait_unless_stopped(self, seconds: float = 0) -> None:
        if self._stopped.wait(seconds):
            raise PlainlyError("stopped")

    def call_with_retries[T](
        self,
        url: str,
        attempt: Callable[[], T],
        max_attempts: int,
        get_progress: Callable[[], int] = int,
    ) -> T:
        """Return the result of `attempt`, retried with exponential backoff.

        The failure count restarts whenever `get_progress` reaches a new maximum.

        Raises:
            PlainlyError: `max_attempts` consecutive attempts failed.
        """
        # After one file has exhausted its attempts, others get one until a request succeeds.
        allowed = max_attempts if self._can_wait and not self._is_down else 1
        failures, best_progress = 0, get_progress()
        # The home's slots limit a cluster. The user's slots limit several homes on one machine.
        user_directory = Path(tempfile.gettempdir(), f"plainly-connections-{getpass.getuser()}")
        with (
            self._acquire_slot(self._home.scratch_directory / "mirrors", url),
            self._acquire_slot(user_directory, url),
        ):
            while True:
                self._wait_for_retry_after(url)
                try:
                    result = attempt()
                    self._is_down = False
                    return result
                except _RETRYABLE_ERRORS as error:
                    cause = _describe_error(error)
                if get_progress() > best_progress:
                    failures, best_progress, allowed = 0, get_progress(), max_attempts
                failures += 1
                if failures >= allowed:
                    self._is_down = True
                    raise PlainlyError(f"{url}: {cause}")
                delay = INITIAL_DELAY_SECONDS * 2 ** (failures - 1)
                self.log_notice(f"{url}: {cause}; trying again")
                self.wait_unless_stopped(delay)

    @contextmanager
    def send_request(self, method: str, url: str, start: int = 0) -> Iterator[requests.Response]:
        """Yield the streamed response to one request, from byte `start`. Use it in an `attempt`."""
        headers = {
            "User-Agent": self._user_agent,
            "Accept-Encoding": "identity",
            "Connection": "close",
        }
        headers |= {"Range": f"bytes={start}-"} if start else {}
        with requests.request(
            method, url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
        ) as response:
            message = f"the server answered {response.status_code}"
            if response.status_code in (408, 429) or response.status_code >= 500:
                self._store_retry_after(url, response.headers.get("Retry-After", "0"))
                raise TransientError(message)
            if response.status_code in (404, 410):
                raise NotFoundError(f"{url}: the mirror does not have it, or no longer does")
            if not response.ok:
                raise PlainlyError(f"{url}: {message}")
            yield response

    @contextmanager
    def _acquire_slot(self, directory: Path, url: str) -> Iterator[None]:
        for index in count():
            lock = FileLock(directory / f"{_hash_host(url)}-{index % MAX_CONNECTIONS}.lock")
            try:
                acquired = lock.acquire(blocking=False)
            except Timeout:
                if not self._can_wait and index >= MAX_CONNECTIONS:
                    raise PlainlyError(
                        f"{url}: all {MAX_CONNECTIONS} connections are in use"
                    ) from None
                self.wait_unless_stopped(_SLOT_POLL_SECONDS * (index >= MAX_CONNECTIONS))
                continue
            with acquired:
                yield
            return

    def _store_retry_after(self, url: str, header: str) -> None:
        with suppress(urllib3.exceptions.InvalidHeader):
            until = time.time() + urllib3.Retry().parse_retry_after(header)
            write_text(self._get_retry_path(url), str(max(until, self._read_retry_time(url))))

    def _wait_for_retry_after(self, url: str) -> None:
        """Wait for a Retry-After time that any run of the home has received."""
        self.wait_unless_stopped()
        while (seconds := self._read_retry_time(url) - time.time()) > 0:
            message = f"{urlsplit(url).hostname} asks for a pause of {seconds:,.0f} s"
            if seconds > MAX_WAIT_SECONDS or not self._can_wait:
                raise PlainlyError(f"{message}. Try again after that.")
            self.log_notice(message)
            self.wait_unless_stopped(seconds)

    def _read_retry_time(self, url: str) -> float:
        file = self._get_retry_path(url)
        return float(file.read_text(encoding="utf-8")) if file.exists() else 0

    def _get_retry_path(self, url: str) -> Path:
        return self._home.scratch_directory / "mirrors" / f"{_hash_host(url)}-quiet-until"


def _hash_host(url: str) -> str:
    return hashlib.sha256(urlsplit(url).netloc.lower().encode()).hexdigest()[:12]


def _describe_error(error: BaseException) -> str:
    """Return the message of the innermost cause, which is the shortest."""
    error = list_causes(error)[-1]
    return getattr(error, "strerror", None) or str(error)
