"""The exceptions."""


class Error(Exception):
    """The base of every error that matwalk raises."""

    __module__ = "matwalk"


class InputError(Error, ValueError):
    """The question or its input is malformed."""

    __module__ = "matwalk"


class LimitError(Error):
    """The work is past a limit of time, memory or size."""

    __module__ = "matwalk"


class NoSolutionError(Error, ValueError):
    """The answer is no: the matrix has no inverse, or the terms confirm no recurrence."""

    __module__ = "matwalk"
