"""Turn a freshly forked process into one that may run learner code."""

import ctypes
import os
import resource
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import landlockpy
import psutil

from app.confinement.files import Grant, python_grants, restrict_files
from app.confinement.syscalls import common_rules, restrict_syscalls
from app.limits import Limits

_PR_SET_PDEATHSIG = 1
_NICENESS = 5
_libc = ctypes.CDLL(None)

# The whole environment of a process that forks learner code.
FORK_SERVER_ENVIRONMENT = {
    "TZ": "UTC",
    "LC_ALL": "C.UTF-8",
    # Threads do not survive a fork, and their memory pools would eat the address space.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    "MALLOC_ARENA_MAX": "1",
}


def die_with_parent(parent: int) -> None:
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def give_way() -> None:
    """Learners' work comes after pages, and after whatever watches it. Call it after `setsid`."""
    os.nice(_NICENESS)
    # Where Linux shares the CPU out by session, only the session's own value counts.
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(_NICENESS))


def prepare_to_confine() -> list[Grant]:
    """Does once what each fork would otherwise do. Gives the files that Python needs."""
    landlockpy.supported()  # its first call runs `ldconfig`
    common_rules()
    return python_grants()


def confine(limits: Limits, grants: Iterable[Grant], keep_open: int) -> None:
    """Closes every descriptor but the standard three and `keep_open`. There is no way back."""
    os.closerange(3, keep_open)
    os.closerange(keep_open + 1, 2**20)
    address_space = psutil.Process().memory_info().vms + limits.memory_mb * 2**20
    restrict_files(grants)
    for name, amount in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_FSIZE, limits.disk_mb * 2**20),
        (resource.RLIMIT_NOFILE, limits.open_files),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(name, (amount, amount))
    # SIGXCPU at the limit, and SIGKILL soon after for code that ignores it.
    resource.setrlimit(resource.RLIMIT_CPU, (limits.cpu_seconds, limits.cpu_seconds + 1))
    restrict_syscalls()
    # Python reseeds its own generator after a fork, but NumPy does not.
    sys.modules["numpy"].random.seed()
