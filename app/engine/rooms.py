"""A private session and its folder, made ahead of the run that will need them."""

import secrets
from collections import defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from app.engine import profiles
from app.engine.jvm import Jvm
from app.engine.protocol import Profile
from app.engine.session import Session
from app.workdir import remove_tree

_SPARES = 4  # for each profile; a script that is run for each case takes one for each
_builders = ThreadPoolExecutor(max_workers=64, thread_name_prefix="rooms")


@dataclass(slots=True)
class Room:
    profile: Profile
    folder: Path  # its name cannot be guessed, and nothing in it can be a link
    _session: Future[Session]
    entered: bool = False

    def enter(self) -> Session:
        self.entered = True
        return self._session.result()

    def destroy(self) -> None:
        try:
            session = self._session.result()
            session.close()
            session.clear_cache()
        finally:
            if self.folder.exists():
                remove_tree(self.folder)


class Rooms:
    def __init__(self, jvm: Jvm) -> None:
        self._jvm = jvm
        self._spares: defaultdict[Profile, deque[Room]] = defaultdict(deque)

    def take(self, profile: Profile) -> Room:
        try:
            return self._spares[profile].popleft()
        except IndexError:
            return self._build(profile)

    def give_back(self, room: Room) -> None:
        """Only a room that the run never touched goes to another."""
        spares = self._spares[room.profile]
        if room.entered or room.folder.exists():
            room.destroy()
            spares.extend([self._build(room.profile) for _ in range(_SPARES - len(spares))])
        else:
            spares.appendleft(room)

    def _build(self, profile: Profile) -> Room:
        folder = self._jvm.folder / "runs" / secrets.token_hex(16)
        return Room(profile, folder, _builders.submit(self._new_session, profile, folder))

    def _new_session(self, profile: Profile, folder: Path) -> Session:
        settings = profiles.GRADING if profile == "grading" else {}
        return Session.create(self._jvm, settings, folder / "spark-warehouse")
