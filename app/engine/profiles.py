"""Spark's settings: for the whole JVM, and for each kind of session."""

from pathlib import Path
from typing import Literal

INPUT_PARTITIONS = 3


def server_settings(folder: Path, token: str, task_slots: int) -> dict[str, str]:
    return {
        "spark.master": f"local[{task_slots}]",
        "spark.app.name": "Spark Forge",
        # Fixed, so that seeded samples and partition counts are the same on every machine.
        "spark.default.parallelism": "2",
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": "0",
        "spark.connect.authenticate.token": token,
        "spark.connect.grpc.marshallerRecursionLimit": "20000",
        "spark.connect.progress.reportInterval": "0",
        "spark.driver.host": "127.0.0.1",
        "spark.local.dir": str(folder / "spill"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        **_SAFETY,
        **_SMALL_DATA,
        **_FORGETFULNESS,
    }


_SAFETY = {
    "spark.authenticate": "true",  # for the ports that Spark opens to talk to itself
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.restrictedMode.enabled": "true",
    "spark.sql.variable.substitute": "false",
    "spark.sql.runSQLOnFiles": "false",
    "spark.sql.scripting.enabled": "false",
    "spark.sql.udt.allowCreatingUDTFromString": "false",
    # A sink's log lists files by absolute path.
    "spark.sql.streaming.fileStreamSink.ignoreMetadata": "true",
    "spark.sql.connect.serverStacktrace.enabled": "false",
    # A UDF sees hidden rows, so its process ends with its task.
    "spark.python.worker.reuse": "false",
    "spark.python.unix.domain.socket.enabled": "true",
    "spark.python.unix.domain.socket.dir": ".",  # the JVM's folder, whose path may be too long
    "spark.python.task.killTimeout": "100ms",
    "spark.driver.maxResultSize": "256m",
    "spark.sql.session.timeZone": "UTC",
    # Above this, `createDataFrame` would turn into an artifact upload.
    "spark.sql.session.localRelationCacheThreshold": str(2**30),
}
_SMALL_DATA = {
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.buffer.pageSize": "256k",
    "spark.locality.wait": "0",
    "spark.shuffle.compress": "false",
    "spark.shuffle.spill.compress": "false",
    "spark.shuffle.checksum.enabled": "false",
    "spark.broadcast.compress": "false",
    "spark.broadcast.checksum": "false",
    # One file for each map task, rather than one for each of its 200 partitions.
    "spark.shuffle.sort.bypassMergeThreshold": "0",
    "spark.sql.ui.explainMode": "simple",
}
_FORGETFULNESS = {
    "spark.cleaner.periodicGC.interval": "2min",
    "spark.ui.retainedJobs": "10",
    "spark.ui.retainedStages": "10",
    "spark.ui.retainedTasks": "100",
    "spark.sql.connect.ui.retainedSessions": "10",
    "spark.sql.connect.ui.retainedStatements": "10",
    "spark.connect.session.manager.defaultSessionTimeout": "-1",
    "spark.connect.session.manager.closedSessionsTombstonesSize": "10",
    "spark.connect.execute.manager.abandonedTombstonesSize": "10",
}

# Same answers as the default settings, with less set-up for each query.
GRADING = {
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.unionOutputPartitioning": "false",
    "spark.sql.limit.initialNumPartitions": str(INPUT_PARTITIONS),  # one job for `first()`
}
# For sessions that only we use, on plans that stand alone.
_SHARED = {
    "spark.connect.session.planCache.enabled": "false",
    "spark.sql.maxPlanStringLength": "0",
}
BOUND_CASES = GRADING | _SHARED
# For inputs in one partition each, on which Spark needs no shuffle.
WHOLE_CASES = BOUND_CASES | {
    "spark.sql.defaultSizeInBytes": "1",  # it would spread a large partition out again
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    # Spark reads this operator's whole class file anew for each aggregate in a query.
    "spark.sql.execution.useHashAggregateExec": "false",
    "spark.sql.subexpressionElimination.enabled": "false",  # its cache costs more than it saves
}

# Plan requirements: the default optimizer, on inputs too large to broadcast unasked.
PLANS = _SHARED | {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.shuffle.partitions": "200",
    "spark.sql.constraintPropagation.enabled": "true",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
}

# Each of these would drop a step's work because of what the steps around it do.
_RULES_THAT_SEE_ACROSS_STEPS = [
    "ColumnPruning",
    "PruneFilters",
    "PropagateEmptyRelation",
    "EliminateLimits",
    "EliminateOffsets",
    "OptimizeOneRowPlan",
    "ConvertToLocalRelation",
]
KINDS = BOUND_CASES | {
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.join.preferSortMergeJoin": "true",
    "spark.sql.sources.bucketing.enabled": "false",
    "spark.sql.exchange.reuse": "false",
    "spark.sql.execution.reuseSubquery": "false",
    "spark.sql.execution.removeRedundantSorts": "false",
    "spark.sql.optimizer.dynamicPartitionPruning.enabled": "false",
    "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
    "spark.sql.optimizer.excludedRules": ",".join(
        f"org.apache.spark.sql.catalyst.optimizer.{rule}" for rule in _RULES_THAT_SEE_ACROSS_STEPS
    ),
}

Purpose = Literal["cases", "whole cases", "kinds", "plans"]
FOR_PURPOSE: dict[Purpose, dict[str, str]] = {
    "cases": BOUND_CASES,
    "whole cases": WHOLE_CASES,
    "kinds": KINDS,
    "plans": PLANS,
}
