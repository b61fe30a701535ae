"""A Spark session with a catalog, a cache and global views that no other session shares."""

import json
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from app.connect.protos import proto
from app.engine.errors import Details, grpc_errors, java_errors
from app.engine.jvm import Jvm
from app.plans.physical import Operator
from app.plans.tree import Node

_USER = "learner"
_SQL = "org.apache.spark.sql"
_DEEPEST_PLAN = 20_000


class Session:
    def __init__(self, jvm: Jvm, spark: Any) -> None:
        self.spark = spark
        self.jvm = jvm
        self._id = str(uuid.uuid4())
        self._holder = jvm.sessions.registerExistingSession(_USER, self._id, spark)
        self._catalog = spark.sessionState().catalog()
        self._planner = jvm.java(f"{_SQL}.connect.planner.SparkConnectPlanner")(
            self._holder, jvm.scala("scala.None")
        )
        self.frame_ids: set[str] = set()

    @classmethod
    def create(cls, jvm: Jvm, settings: Mapping[str, str], warehouse: Path) -> Self:
        with java_errors():
            options = {**settings, "spark.sql.warehouse.dir": str(warehouse)}
            spark = jvm.java(f"{_SQL}.classic.SparkSession")(jvm.context, _java_map(jvm, options))
            # Spark expects one such catalog, and would keep this listener of each for ever.
            jvm.context.removeSparkListener(spark.sharedState().statusStore().listener().get())
            return cls(jvm, spark)

    def copy(self, settings: Mapping[str, str]) -> "Session":
        """It sees this session's tables, views, functions and cache."""
        with java_errors():
            spark = self.spark.cloneSession()
            conf = spark.conf()
            for key, value in settings.items():
                conf.set(key, value)
            return Session(self.jvm, spark)

    def over(self, rows: Any, schema: Any) -> Any:
        """The JVM's DataFrame for an RDD."""
        with java_errors():
            return self.spark.internalCreateDataFrame(rows, schema, False)

    def bind(self, frame_id: str, frame: Any) -> None:
        """Lets a plan read it by id. Without a view, no SQL can name it."""
        with java_errors():
            self._holder.cacheDataFrameById(frame_id, frame)
        self.frame_ids.add(frame_id)

    def unbind(self, frame_id: str) -> None:
        with java_errors():
            self._holder.removeCachedDataFrame(frame_id)
        self.frame_ids.remove(frame_id)

    def clear_cache(self) -> None:
        with java_errors():
            self.spark.sharedState().cacheManager().clearCache()

    def drop_view(self, name: str | None = None) -> None:
        """By default, every temp view."""
        with java_errors():
            self._catalog.clearTempTables() if name is None else self._catalog.dropTempView(name)

    def execute(self, plan: proto.Plan) -> Iterator[proto.ExecutePlanResponse]:
        request = self._addressed(proto.ExecutePlanRequest())
        request.plan.CopyFrom(plan)
        responses = self.jvm.connect.ExecutePlan(request, metadata=self.jvm.credentials)
        with grpc_errors(self._error_details):
            yield from responses

    def ask(self, method: str, request: Any) -> Any:
        """For AnalyzePlan and Config."""
        with grpc_errors(self._error_details):
            send = getattr(self.jvm.connect, method)
            return send(self._addressed(request), metadata=self.jvm.credentials)

    def frame(self, relation: proto.Relation) -> Any:
        """The JVM's DataFrame for a relation."""
        jvm = self.jvm
        with java_errors():
            parsed = jvm.scala(f"{_SQL}.connect.common.ProtoUtils").parseWithRecursionLimit(
                relation.SerializeToString(), jvm.relation_parser, _DEEPEST_PLAN
            )
            logical = self._planner.transformRelation(parsed)
            return jvm.scala(f"{_SQL}.classic.Dataset").ofRows(self.spark, logical)

    def physical_plan(self, plan: Node, frame_ids: Mapping[str, str]) -> Operator:
        relation = proto.Relation()
        plan.write_to(relation, frame_ids)
        with java_errors():
            return self.describe(self.frame(relation).queryExecution().executedPlan())

    def describe(self, executed: Any) -> Operator:
        """As a tree, since a column's name could forge a line of `explain`."""
        with java_errors():
            info = self.jvm.scala(f"{_SQL}.execution.SparkPlanInfo").fromSparkPlan(executed)
            return Operator.of(json.loads(self.jvm.json.writeValueAsString(info)))

    def interrupt(self) -> None:
        with java_errors():
            self._holder.interruptAll()

    def close(self) -> None:
        with java_errors():
            self.jvm.sessions.closeSession(self._holder.key(), True)

    def _addressed(self, request: Any) -> Any:
        request.session_id = self._id
        request.user_context.user_id = _USER
        return request

    def _error_details(self, error_id: str) -> Details:
        request = self._addressed(proto.FetchErrorDetailsRequest(error_id=error_id))
        details: Details = self.jvm.connect.FetchErrorDetails(
            request, metadata=self.jvm.credentials
        )
        return details


def _java_map(jvm: Jvm, values: Mapping[str, str]) -> Any:
    return jvm.json.readValue(json.dumps(values), jvm.hash_map_class)
