"""Confine a process with Landlock, seccomp and resource limits."""

import sys


class ConfinementUnavailable(Exception):
    """This machine cannot confine learner code, so none may run."""


def require_confinement() -> None:
    """Probes by system call, since kernel versions and container settings mislead."""
    if sys.platform != "linux":
        raise ConfinementUnavailable(
            "Learner code can only be confined on Linux. Use `docker compose up` or WSL2."
        )
    import landlockpy

    if not landlockpy.supported():
        raise ConfinementUnavailable(
            "Learner code cannot be confined here, because Landlock is not available. Use Linux "
            "5.13 or later with `landlock` in its `lsm=` boot list, or `docker compose up`."
        )
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError) as error:
        raise ConfinementUnavailable(
            "Learner code cannot be confined here, because libseccomp is missing. "
            "Install it, for instance with `apt install libseccomp2`."
        ) from error
