"""The ways in which a command can fail."""


class InputError(ValueError):
    """Bad input. The message names the cause and any option that settles it."""


class CheckFailedError(Exception):
    """A verdict is not the expected one, or a committed file is not what the pipeline makes."""


class WorkflowError(RuntimeError):
    """A job of the workflow failed for a reason other than bad input."""
