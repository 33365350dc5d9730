"""The two ways in which work can fail without it being the agent's doing."""

import errno
from typing import Literal

Cause = Literal["provider", "engine", "disk", "browser", "judge", "task", "harness", "internal"]


class OrchestrateError(Exception):
    """The root of our errors. The message says where, what and how to fix it."""


class BadInput(OrchestrateError):
    """Something that the user gave us cannot be used. No trial starts."""


class Fault(OrchestrateError):
    """The infrastructure or the task failed, so the trial gets no score."""

    def __init__(self, cause: Cause, message: str, *, temporary: bool = False) -> None:
        super().__init__(message)
        self.cause: Cause = cause
        self.temporary = temporary


class BadStep(Fault):
    """A step that no page could carry out. In a probe that breaks the task; a judge is told, and goes on."""

    def __init__(self, problem: str) -> None:
        super().__init__("task", f"A probe {problem}")
        self.problem = problem


def as_fault(error: BaseException) -> Fault | None:
    """The fault that an exception stands for, or None if it is a bug of ours."""
    if isinstance(error, BaseExceptionGroup):
        return next(filter(None, map(as_fault, error.exceptions)), None)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS):
        return Fault("disk", f"Could not write to disk: {error}. Free some space, or choose another --out.")
    return error if isinstance(error, Fault) else None


def first_of(error: BaseException) -> BaseException:
    """A task group wraps what went wrong in it. A bug of ours stays wrapped, with all that is known of it."""
    first = error
    while isinstance(first, BaseExceptionGroup):
        first = first.exceptions[0]
    return first if isinstance(first, OrchestrateError | OSError) else error
