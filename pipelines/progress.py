"""Progress on standard error: bars in a terminal, and only notices in a pipe."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Self

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn


class ProgressDisplay:
    def __init__(self) -> None:
        self._console = Console(file=sys.stderr, markup=False, highlight=False, soft_wrap=True)
        self._bars = Progress(
            *Progress.get_default_columns(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            disable=not self._console.is_terminal,
        )

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def add_task(self, description: str, total: int | None = None) -> Callable[[int], None]:
        """Add a bar, and return the function that advances it."""
        return partial(self._bars.advance, self._bars.add_task(description, total=total))

    def log_notice(self, notice: str) -> None:
        self._console.print(f"plainly: {notice}")
