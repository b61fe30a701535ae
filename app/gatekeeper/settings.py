"""The Spark settings that learner code may read and change."""

from app.limits import Refused

_CHANGEABLE = frozenset(
    f"spark.sql.{key}"
    for key in [
        "shuffle.partitions",
        "autoBroadcastJoinThreshold",
        "broadcastTimeout",
        "join.preferSortMergeJoin",
        "crossJoin.enabled",
        "ansi.enabled",
        "storeAssignmentPolicy",
        "session.timeZone",
        "timestampType",
        "timeType.enabled timestampNanosTypes.enabled",
        "caseSensitive",
        "mapKeyDedupPolicy",
        "pivotMaxValues",
        "retainGroupColumns",
        "groupByOrdinal",
        "groupByAliases",
        "orderByOrdinal",
        "parser.quotedRegexColumnNames",
        "decimalOperations.allowPrecisionLoss",
        "legacy.timeParserPolicy",
        "legacy.sizeOfNull",
        "legacy.allowNegativeScaleOfDecimal",
        "jsonGenerator.ignoreNullFields",
        "binaryOutputStyle",
        "debug.maxToStringFields",
        "cbo.enabled",
        "codegen.wholeStage",
        "leafNodeDefaultParallelism",
        "adaptive.enabled",
        "adaptive.autoBroadcastJoinThreshold",
        "adaptive.advisoryPartitionSizeInBytes",
        "adaptive.coalescePartitions.enabled",
        "adaptive.coalescePartitions.initialPartitionNum",
        "adaptive.coalescePartitions.minPartitionNum",
        "adaptive.coalescePartitions.minPartitionSize",
        "adaptive.coalescePartitions.parallelismFirst",
        "adaptive.localShuffleReader.enabled",
        "adaptive.skewJoin.enabled",
        "adaptive.skewJoin.skewedPartitionFactor",
        "adaptive.skewJoin.skewedPartitionThresholdInBytes",
        "adaptive.forceOptimizeSkewedJoin",
        "optimizer.dynamicPartitionPruning.enabled",
        "files.maxPartitionBytes",
        "files.maxRecordsPerFile",
        "sources.partitionOverwriteMode",
        "sources.partitionColumnTypeInference.enabled",
        "sources.bucketing.enabled",
        "parquet.compression.codec",
        "parquet.filterPushdown",
        "parquet.mergeSchema",
        "inMemoryColumnarStorage.compressed",
        "inMemoryColumnarStorage.batchSize",
        "execution.arrow.pyspark.enabled",
        "execution.arrow.enabled",
        "execution.arrow.maxRecordsPerBatch",
        "execution.arrow.pyspark.fallback.enabled",
        "execution.pythonUDF.arrow.enabled",
        "execution.pythonUDTF.arrow.enabled",
        "execution.pandas.convertToArrowArraySafely",
        "execution.pandas.structHandlingMode",
        "execution.pandas.inferPandasDictAsMap",
        "execution.pyspark.binaryAsBytes",
        "pyspark.inferNestedDictAsStruct.enabled",
        "repl.eagerEval.enabled",
        "repl.eagerEval.maxNumRows",
        "repl.eagerEval.truncate",
    ]
)
_READABLE_PREFIXES = ("spark.sql.", "spark.python.sql.", "spark.connect.session.planCompression.")
_READABLE = ("spark.master", "spark.app.name", "spark.default.parallelism")


def is_changeable(key: str) -> bool:
    return key in _CHANGEABLE


def is_readable(key: str) -> bool:
    return key in _READABLE or key.startswith(_READABLE_PREFIXES)


def is_learners_own(key: str) -> bool:
    """Such keys are kept away from Spark, which would hand them on to Hadoop."""
    return key == "spark.app.name" or not key.startswith("spark.")


def check_changeable(key: str) -> None:
    if not is_changeable(key):
        raise Refused(
            f"The setting {key[:200]!r} cannot be changed here.",
            "You can set `spark.sql.shuffle.partitions`, `spark.sql.autoBroadcastJoinThreshold`, "
            "`spark.sql.adaptive.enabled`, `spark.sql.ansi.enabled`, `spark.sql.session.timeZone` "
            "and other settings that shape a query.",
        )
