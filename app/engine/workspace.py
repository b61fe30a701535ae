"""One run's share of Spark: its inputs, its private session and its folder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import chain
from pathlib import Path

from app.connect.messages import INPUT_ID_PREFIX, Failure
from app.engine import profiles
from app.engine.datasets import Dataset
from app.engine.errors import SparkError, java_errors
from app.engine.journal import Journal
from app.engine.profiles import Purpose
from app.engine.protocol import Inputs, Open
from app.engine.rooms import Room
from app.engine.session import Session
from app.engine.spark import Spark
from app.engine.stacks import bind_stack
from app.engine.strain import raise_if_not_a_mistake
from app.gatekeeper.files import FileSpace
from app.gatekeeper.names import parse_name, quote
from app.gatekeeper.requests import Gate
from app.limits import LimitExceeded
from app.plans.kinds import Planner, Unplannable
from app.plans.layout import ignores_layout
from app.plans.physical import Operator
from app.plans.tree import Node
from app.workdir import files_under

_MOST_WHOLE_BYTES = 2**20


class Workspace:
    def __init__(
        self, spark: Spark, room: Room, request: Open, datasets: Mapping[str, Dataset]
    ) -> None:
        self.limits = request.limits
        self.cases = (request.inputs, *request.other_cases)
        self.folder = room.folder
        qualified = {
            parse_name(each.qualified_name) for each in request.inputs if each.qualified_name
        }
        self.gate = Gate(
            self.limits, spark.parse, FileSpace(self.folder, request.scratch), qualified
        )
        self.journal = Journal(request.inputs, self.gate)
        self._spark = spark
        self._room = room
        self._session: Session | None = None
        self._any_order = request.any_order
        self._datasets = datasets
        self._in_use: set[Session] = set()

    @property
    def session(self) -> Session:
        """Where the script's own requests go. A script that makes none never needs it."""
        # Not a cached_property, whose lock all runs would share.
        self._session = self._session or self._furnish()
        return self._session

    def _furnish(self) -> Session:
        session = self._room.enter()
        self._in_use.add(session)
        for table in self.cases[0]:
            dataset = self._datasets[table.digest]
            frame = session.over(dataset.rows, dataset.schema)
            session.bind(INPUT_ID_PREFIX + table.name, frame)
            for name in filter(None, (table.name, table.qualified_name)):
                with java_errors():
                    frame.createOrReplaceTempView(quote(name))
        return session

    @contextmanager
    def planner(self, purpose: Purpose) -> Iterator[Planner]:
        """Plans on the first case, in a shared session unless the script's own state is needed."""
        with ExitStack() as stack:

            @cache
            def on_first_use() -> tuple[Session, dict[str, str]]:
                if not self.journal.has_state:
                    session = stack.enter_context(self.borrow(purpose))
                    return session, self.bind_case(session, self.cases[0])
                session = self.session.copy(profiles.FOR_PURPOSE[purpose])
                stack.enter_context(closing(session))
                stack.enter_context(self._using(session))
                self._bind_uncached(session)
                return session, {}

            def plan(node: Node) -> Operator:
                session, frame_ids = on_first_use()
                try:
                    return session.physical_plan(node, frame_ids)
                except SparkError as error:
                    raise Unplannable from error

            yield plan

    @contextmanager
    def borrow(self, purpose: Purpose) -> Iterator[Session]:
        with self._spark.borrow(purpose) as session, self._using(session):
            yield session

    @contextmanager
    def _using(self, session: Session) -> Iterator[None]:
        self._in_use.add(session)
        try:
            yield
        finally:
            self._in_use.discard(session)

    def bind_case(self, session: Session, inputs: Inputs) -> dict[str, str]:
        """Gives the ids that point a plan at this case, in a borrowed session."""
        for digest in {table.digest for table in inputs} - session.frame_ids:
            dataset = self._datasets[digest]
            session.bind(digest, session.over(dataset.rows, dataset.schema))
        return {INPUT_ID_PREFIX + table.name: table.digest for table in inputs}

    def bind_stacks(self, session: Session, *cases: Inputs) -> dict[str, str]:
        """Likewise, with each case in one partition."""
        layers = defaultdict(list)
        for table in chain(*cases):
            layers[INPUT_ID_PREFIX + table.name].append(self._datasets[table.digest])
        assert all(len(datasets) == len(cases) for datasets in layers.values())
        return {name: bind_stack(session, datasets) for name, datasets in layers.items()}

    def may_run_whole(self, plan: Node) -> bool:
        """Whether one partition for each input gives the same result, and sooner."""
        journal = self.journal
        return (
            self._any_order
            and sum(dataset.size for dataset in self._datasets.values()) < _MOST_WHOLE_BYTES
            and ignores_layout(
                plan, journal.words, journal.functions, self._spark.jvm.function_group
            )
        )

    def _bind_uncached(self, session: Session) -> None:
        """As new RDDs, so that nothing which the script cached takes the place of a step."""
        for table in self.cases[0]:
            dataset = self._datasets[table.digest]
            with java_errors():
                rows = dataset.rows.toJavaRDD().coalesce(profiles.INPUT_PARTITIONS).rdd()
            session.bind(INPUT_ID_PREFIX + table.name, session.over(rows, dataset.schema))

    def checked(self, failure: Failure) -> Failure:
        """Fit for the learner to read, unless it is no mistake of theirs: then this raises."""
        raise_if_not_a_mistake(failure, self.limits, self._spark)
        folder = re.compile(rf"(file:/*)?{re.escape(str(self.folder))}/")
        message, cause = (folder.sub("", text) for text in (failure.message, failure.cause))
        return failure.model_copy(update={"message": message, "cause": cause})

    def add_file(self, path: str, content: bytes) -> None:
        target = Path(self.gate.files.resolve(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)

    def check_disk(self) -> None:
        size = 0
        for count, (_, entry_size) in enumerate(files_under(self.folder), 1):
            size += entry_size
            if count > self.limits.files:
                raise LimitExceeded.of(self.limits, "files")
            if size > self.limits.disk_mb * 2**20:
                raise LimitExceeded.of(self.limits, "disk_mb")

    def files(self) -> list[str]:
        paths = (path for path, _ in files_under(self.folder) if path.is_file())
        return sorted(str(p.relative_to(self.folder)) for p in paths if not p.name.startswith("."))

    def interrupt(self) -> None:
        for session in tuple(self._in_use):
            session.interrupt()
