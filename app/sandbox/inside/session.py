"""The `spark` that a script is given, and the habits of tutorials and notebooks."""

import os
from collections.abc import Callable
from typing import Any

import pyspark.errors.utils
from pyspark import SparkContext
from pyspark.errors import PySparkAttributeError
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession as ClassicSession
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.plan import CachedRemoteRelation, LogicalPlan
from pyspark.sql.connect.session import SparkSession

from app.connect.messages import INPUT_ID_PREFIX
from app.connect.protos import proto
from app.sandbox.inside.relay import Relay


def make_session(relay: Relay) -> SparkSession:
    os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
    spark = SparkSession(relay)  # type: ignore[arg-type]
    spark.client.disable_reattachable_execute()
    spark.client.set_retry_policies([])
    SparkSession._set_default_and_active_session(spark)
    # Each of these would otherwise cost a request to look up.
    spark.client._plan_compression_threshold = -1
    spark.client._plan_compression_algorithm = "NONE"
    vars(pyspark.errors.utils)["_enable_debugging_cache"] = True
    # They repeat each error as JSON, with the client's own stack.
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = True

    def get_or_create(builder: Any) -> SparkSession:
        SparkSession.builder.config(map=builder._options)._apply_options(spark)
        return spark

    for builder in (ClassicSession.Builder, SparkSession.Builder):
        _replace(builder, "getOrCreate", get_or_create)
        _replace(builder, "create", get_or_create)
    _replace(SparkSession, "stop", lambda _: None)
    _replace(SparkSession, "newSession", lambda _: spark)
    _replace(SparkContext, "__init__", _no_context)
    # It would send a request from inside the garbage collector. The run's end frees the rows.
    _replace(CachedRemoteRelation, "__del__", lambda _: None)
    return spark


def _replace(owner: type, name: str, function: Callable[..., object]) -> None:
    setattr(owner, name, function)


def _no_context(*_: object, **__: object) -> None:
    raise PySparkAttributeError(
        errorClass="JVM_ATTRIBUTE_NOT_SUPPORTED", messageParameters={"attr_name": "sparkContext"}
    )


class _InputTable(LogicalPlan):
    def __init__(self, name: str) -> None:
        super().__init__(None)
        self.name = name

    def plan(self, session: object) -> proto.Relation:
        plan = self._create_proto_relation()
        plan.subquery_alias.alias = self.name
        plan.subquery_alias.input.cached_remote_relation.relation_id = INPUT_ID_PREFIX + self.name
        return plan


def input_frame(spark: SparkSession, name: str) -> DataFrame:
    return DataFrame(_InputTable(name), spark)


def plan_of(frame: DataFrame) -> bytes:
    return bytes(frame._plan.plan(frame._session.client).SerializeToString())
