"""Landlock: which files a confined process can reach. It can connect to no TCP port."""

import site
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope

from app.resources import BUNDLE_ROOT

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
RUN = READ | AccessFS.EXECUTE
LIST = AccessFS.READ_DIR
# No links, devices, sockets or pipes.
WRITE = (
    READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
_FOR_FILES = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.EXECUTE
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")

Grant = tuple[Path, AccessFS]


def python_grants(access: AccessFS = READ) -> list[Grant]:
    """What Python needs to import its libraries, without the course's solutions."""
    roots = {
        Path(root).resolve()
        for root in (
            sysconfig.get_path("stdlib"),
            sysconfig.get_config_var("LIBDIR"),
            *site.getsitepackages(),
            *zoneinfo.TZPATH,
            *_SYSTEM_LIBRARIES,
        )
    }
    grants = [grant for root in roots for grant in grants_around_course(root, access)]
    return [*grants, (Path("/dev/urandom"), READ), (Path("/dev/null"), WRITE)]


def grants_around_course(root: Path, access: AccessFS) -> Iterator[Grant]:
    """Landlock only allows, so a folder that holds the course is granted entry by entry."""
    course = BUNDLE_ROOT.resolve()
    if not course.is_relative_to(root):
        yield root, access
    elif root != course:
        yield root, LIST
        for entry in root.iterdir():
            if not entry.is_symlink():
                yield from grants_around_course(entry, access)


def restrict_files(grants: Iterable[Grant], *, may_listen: bool = False) -> None:
    network = AccessNet.CONNECT_TCP if may_listen else None
    with Ruleset(handled_net=network, scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path, access in grants:
            if path.exists():
                rules.allow_path(path, access if path.is_dir() else access & _FOR_FILES)
        rules.restrict()
        if not rules.enforced:
            raise OSError("Landlock was not enforced")
