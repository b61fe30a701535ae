"""A JVM together with all that is kept warm in it, and is lost when it is replaced."""

import pickle
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from pyspark.sql.types import LongType
from pyspark.util import PythonEvalType

from app.connect.protos import build, proto
from app.engine.datasets import Datasets
from app.engine.errors import SparkError
from app.engine.jvm import Jvm
from app.engine.profiles import FOR_PURPOSE, Purpose
from app.engine.rooms import Rooms
from app.engine.session import Session
from app.engine.sql_parser import SqlParser
from app.plans.tree import ALL_COLUMNS, Node, literal

# A session holds on to every dataset that it has read, so it retires after this many.
_MOST_BOUND = 500
_REHEARSAL = "SELECT string(id % 2), sum(id * 1.5) FROM range(4) WHERE id > 0 GROUP BY 1 ORDER BY 1"


class Spark:
    def __init__(self, jvm: Jvm) -> None:
        self.jvm = jvm
        self.parse = SqlParser(jvm)
        self.datasets = Datasets(jvm)
        self.rooms = Rooms(jvm)
        self._idle: defaultdict[Purpose, deque[Session]] = defaultdict(deque)

    @contextmanager
    def borrow(self, purpose: Purpose) -> Iterator[Session]:
        """A warm session that has only ever run queries."""
        idle = self._idle[purpose]
        try:
            session = idle.pop()
        except IndexError:
            session = Session.create(self.jvm, FOR_PURPOSE[purpose], self.jvm.folder / "warehouse")
        try:
            yield session
        finally:
            if len(session.frame_ids) > _MOST_BOUND:
                session.close()
            else:
                # Spark does not always drop the views that it makes for a SQL step.
                session.drop_view()
                idle.append(session)

    def probe(self, column: proto.Expression = ALL_COLUMNS) -> None:
        """Runs a real query. Raises SparkError or JvmLost."""
        rows = {"range": {"end": 1, "step": 1, "num_partitions": 1}}
        plan = build(proto.Plan, root={"project": {"input": rows, "expressions": [column]}})
        self._execute(plan)

    def runs_python(self) -> bool:
        function = {
            "output_type": {"long": {}},
            "eval_type": PythonEvalType.SQL_BATCHED_UDF,
            "command": pickle.dumps((abs, LongType())),
            "python_ver": "{}.{}".format(*sys.version_info),
        }
        call = {"function_name": "abs", "arguments": [literal(long=1)], "python_udf": function}
        try:
            self.probe(build(proto.Expression, common_inline_user_defined_function=call))
        except SparkError:
            return False
        return True

    def rehearse(self) -> None:
        plan = Node(build(proto.Relation, sql={"query": _REHEARSAL}))
        with ThreadPoolExecutor(1) as beside, self.borrow("kinds") as planning:
            running = beside.submit(self._execute, build(proto.Plan, root=plan.shell))
            self.parse(_REHEARSAL, "singleStatement")
            planning.physical_plan(plan, {})
            running.result()

    def _execute(self, plan: proto.Plan) -> None:
        with self.borrow("cases") as session:
            list(session.execute(plan))
