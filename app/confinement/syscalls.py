"""seccomp: the system calls that learner code may make. Any other fails."""

import errno
import fcntl
import mmap
import os
import socket
import termios
from functools import cache

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

_ALLOWED = [
    "read",
    "readv",
    "pread64",
    "write",
    "writev",
    "pwrite64",
    "lseek",
    "close",
    "close_range",
    "dup",
    "dup2",
    "dup3",
    "pipe",
    "pipe2",
    "stat",
    "lstat",
    "fstat",
    "newfstatat",
    "statx",
    "statfs",
    "fstatfs",
    "access",
    "faccessat",
    "faccessat2",
    "readlink",
    "readlinkat",
    "getdents64",
    "getcwd",
    "chdir",
    "fchdir",
    "rmdir",
    "unlink",
    "unlinkat",
    "rename",
    "renameat",
    "renameat2",
    "ftruncate",
    "fsync",
    "fdatasync",
    "fadvise64",
    "brk",
    "munmap",
    "mprotect",
    "mremap",
    "madvise",
    "futex",
    "set_robust_list",
    "rseq",
    "membarrier",
    "sched_yield",
    "sched_getaffinity",
    "getcpu",
    "poll",
    "ppoll",
    "select",
    "pselect6",
    "epoll_create1",
    "epoll_ctl",
    "epoll_wait",
    "epoll_pwait",
    "eventfd2",
    "recvfrom",
    "sendto",
    "getsockname",
    "getsockopt",
    "rt_sigaction",
    "rt_sigprocmask",
    "rt_sigreturn",
    "rt_sigtimedwait",
    "sigaltstack",
    "restart_syscall",
    "alarm",
    "setitimer",
    "getitimer",
    "pause",
    "clock_gettime",
    "clock_getres",
    "clock_nanosleep",
    "nanosleep",
    "gettimeofday",
    "time",
    "times",
    "getrusage",
    "getpid",
    "gettid",
    "getppid",
    "getuid",
    "geteuid",
    "getgid",
    "getegid",
    "uname",
    "sysinfo",
    "getrandom",
    "getrlimit",
    "exit",
    "exit_group",
]
_CLONE_THREAD = 0x10000
_SOCKET_TYPE = 0xF
_SAFE_FCNTL = (
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
    fcntl.F_DUPFD,
    fcntl.F_DUPFD_CLOEXEC,
)
_SAFE_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX, termios.FIONBIO)


def restrict_syscalls() -> None:
    rules = common_rules()
    rules.add_rule(seccomp.ALLOW, "tgkill", Arg(0, EQ, os.getpid()))
    rules.load()


@cache
def common_rules() -> seccomp.SyscallFilter:
    """The same for every process, so a fork finds them ready."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    rules.set_attr(seccomp.Attr.CTL_TSYNC, 1)

    def allow(name: str, *conditions: Arg) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED:
        allow(name)
    for command in _SAFE_FCNTL:
        allow("fcntl", Arg(1, EQ, command))
    for command in _SAFE_IOCTL:
        allow("ioctl", Arg(1, EQ, command))
    # Before Linux 6.2, Landlock lets a file that is only readable be emptied.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # A folder that its owner cannot list would hide files from the quota and the clean-up.
    allow("mkdir", Arg(1, MASKED_EQ, 0o700, 0o700))
    allow("mkdirat", Arg(2, MASKED_EQ, 0o700, 0o700))
    # Writes through a shared mapping would not be counted.
    allow("mmap", Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0))
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # A connected stream pair, which asyncio needs, cannot be pointed at anything else.
    allow(
        "socketpair",
        Arg(0, EQ, socket.AF_UNIX),
        Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM),
    )

    allow("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    no_more_processes = seccomp.ERRNO(errno.EAGAIN)
    rules.add_rule(no_more_processes, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
    rules.add_rule(no_more_processes, "fork")
    rules.add_rule(no_more_processes, "vfork")
    # Its flags are out of a filter's sight. This answer makes the C library use `clone`.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
