"""Errors and notices that are addressed to the user."""

from collections.abc import Callable


class PlainlyError(Exception):
    """A failure that the user can correct. The message names the file and the cause."""


def list_causes(error: BaseException) -> list[BaseException]:
    """Return `error` and its chain of causes, outermost first.

    The chain can be cyclic: Dagster re-raises an exception while handling its own wrapper of it.
    """
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    return causes


# Receives a message for the user that is not an error.
type NoticeLogger = Callable[[str], None]


class RoleConflictError(PlainlyError):
    """One page history is in both roles, so every simplification would also count as a fix."""
