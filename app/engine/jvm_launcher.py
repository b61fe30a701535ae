"""Confines itself, then becomes the JVM. Spark is a second way out of the sandbox."""

import os
import sys
from pathlib import Path

from landlockpy import AccessFS

import app
from app.confinement import files
from app.confinement.process import die_with_parent, give_way

CLASS_ARCHIVE = Path(sys.prefix, "share", "spark-forge", "classes.jsa")
_SYSTEM_FILES = [
    "/proc",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/random",
    "/etc/hosts",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/crypto-policies",
]
# Hadoop runs `chmod` and the like, and Python finds libseccomp with `ldconfig`.
_SYSTEM_PROGRAMS = ("/bin", "/usr/bin", "/sbin/ldconfig", "/sbin/ldconfig.real")


def main(parent: int, folder: Path, command: list[str]) -> None:
    die_with_parent(parent)
    give_way()
    java_home = Path(command[0]).resolve().parents[1]
    package = Path(app.__file__).resolve().parent
    programs = (java_home, Path(sys.executable).resolve(), *map(Path, _SYSTEM_PROGRAMS))
    readable = (
        Path(sys.prefix, "pyvenv.cfg"),
        CLASS_ARCHIVE,
        *Path("/etc").glob("java*"),
        *map(Path, _SYSTEM_FILES),
    )
    files.restrict_files(
        [
            *files.python_grants(files.RUN),
            *files.grants_around_course(package, files.READ),
            (package.parent, files.LIST),
            *((path, files.RUN) for path in programs),
            *((path, files.READ) for path in readable),
            (folder, files.WRITE | files.RUN | AccessFS.MAKE_SOCK | AccessFS.RESOLVE_UNIX),
        ],
        may_listen=True,
    )
    os.execv(command[0], command)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
