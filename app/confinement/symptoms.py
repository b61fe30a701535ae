"""Recognise, inside a confined process, the errors that its limits cause."""

import errno

_BY_ERRNO = {errno.EFBIG: "disk_mb", errno.EMFILE: "open_files", errno.ENOMEM: "memory_mb"}


def limit_behind(error: BaseException) -> str | None:
    """The name of the limit, as `Limits` spells it."""
    if isinstance(error, MemoryError):
        return "memory_mb"
    if isinstance(error, BlockingIOError) or str(error) == "can't start new thread":
        return "threads"
    return _BY_ERRNO.get(error.errno or 0) if isinstance(error, OSError) else None
