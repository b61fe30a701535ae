"""The protobuf fields that learner code may set. A Spark upgrade adds nothing by itself."""

from app.limits import Refused

_TYPES = """null binary boolean byte short integer long float double decimal string date timestamp
    timestamp_ntz calendar_interval year_month_interval day_time_interval array struct map time
    timestamp_ntz_nanos timestamp_ltz_nanos"""

_ALLOWED = {
    "Plan": "root command",
    "Command": """register_function write_operation create_dataframe_view write_operation_v2
        sql_command register_table_function checkpoint_command""",
    "WriteOperation": """input source path table mode sort_column_names partitioning_columns
        bucket_by options clustering_columns""",
    "WriteOperation.SaveTable": "table_name save_method",
    "WriteOperation.BucketBy": "bucket_column_names num_buckets",
    "WriteOperationV2": """input table_name provider partitioning_columns options mode
        overwrite_condition clustering_columns""",
    "CreateDataFrameViewCommand": "input name is_global replace",
    "SqlCommand": "input",
    "CheckpointCommand": "relation local eager storage_level",
    "StorageLevel": "use_disk use_memory use_off_heap deserialized replication",
    "AnalyzePlanRequest": """schema explain tree_string is_local is_streaming input_files
        spark_version ddl_parse same_semantics semantic_hash persist unpersist get_storage_level
        json_to_ddl""",
    "AnalyzePlanRequest.Schema": "plan",
    "AnalyzePlanRequest.Explain": "plan explain_mode",
    "AnalyzePlanRequest.TreeString": "plan level",
    "AnalyzePlanRequest.IsLocal": "plan",
    "AnalyzePlanRequest.IsStreaming": "plan",
    "AnalyzePlanRequest.InputFiles": "plan",
    "AnalyzePlanRequest.DDLParse": "ddl_string",
    "AnalyzePlanRequest.SameSemantics": "target_plan other_plan",
    "AnalyzePlanRequest.SemanticHash": "plan",
    "AnalyzePlanRequest.Persist": "relation storage_level",
    "AnalyzePlanRequest.Unpersist": "relation blocking",
    "AnalyzePlanRequest.GetStorageLevel": "relation",
    "AnalyzePlanRequest.JsonToDDL": "json_string",
    "Relation": """common read project filter join set_op sort limit aggregate sql local_relation
        sample offset deduplicate range subquery_alias repartition to_df with_columns_renamed
        show_string drop tail with_columns hint unpivot to_schema repartition_by_expression
        map_partitions collect_metrics parse group_map co_group_map with_watermark html_string
        cached_remote_relation common_inline_user_defined_table_function as_of_join
        with_relations transpose unresolved_table_valued_function lateral_join nearest_by_join
        zip fill_na drop_na replace summary crosstab describe cov corr approx_quantile
        freq_items sample_by catalog""",
    "RelationCommon": "plan_id origin",
    "Origin": "python_origin",
    "PythonOrigin": "fragment call_site",
    "Read": "named_table data_source",
    "Read.NamedTable": "unparsed_identifier options",
    "Read.DataSource": "format schema options paths",
    "Project": "input expressions",
    "Filter": "input condition",
    "Join": "left right join_condition join_type using_columns",
    "SetOperation": "left_input right_input set_op_type is_all by_name allow_missing_columns",
    "Sort": "input order is_global",
    "Limit": "input limit",
    "Offset": "input offset",
    "Tail": "input limit",
    "Aggregate": "input group_type grouping_expressions aggregate_expressions pivot grouping_sets",
    "Aggregate.Pivot": "col values",
    "Aggregate.GroupingSets": "grouping_set",
    "SQL": "query named_arguments pos_arguments",
    "LocalRelation": "data schema",
    "Sample": "input lower_bound upper_bound with_replacement seed deterministic_order",
    "Deduplicate": "input column_names all_columns_as_keys within_watermark",
    "Range": "start end step num_partitions",
    "SubqueryAlias": "input alias qualifier",
    "Repartition": "input num_partitions shuffle",
    "RepartitionByExpression": "input partition_exprs num_partitions",
    "ToDF": "input column_names",
    "ToSchema": "input schema",
    "WithColumns": "input aliases",
    "WithColumnsRenamed": "input rename_columns_map renames",
    "WithColumnsRenamed.Rename": "col_name new_col_name",
    "ShowString": "input num_rows truncate vertical",
    "HtmlString": "input num_rows truncate",
    "Drop": "input columns column_names",
    "Hint": "input name parameters",
    "Unpivot": "input ids values variable_column_name value_column_name",
    "Unpivot.Values": "values",
    "MapPartitions": "input func is_barrier",
    "GroupMap": "input grouping_expressions func sorting_expressions",
    "CoGroupMap": """input input_grouping_expressions other other_grouping_expressions func
        input_sorting_expressions other_sorting_expressions""",
    "CollectMetrics": "input name metrics",
    "Parse": "input format schema options",
    "WithWatermark": "input event_time delay_threshold",
    "CachedRemoteRelation": "relation_id",
    "AsOfJoin": """left right left_as_of right_as_of join_expr using_columns join_type tolerance
        allow_exact_matches direction""",
    "WithRelations": "root references",
    "Transpose": "input index_columns",
    "UnresolvedTableValuedFunction": "function_name arguments",
    "LateralJoin": "left right join_condition join_type",
    "NearestByJoin": "left right ranking_expression num_results join_type mode direction",
    "Zip": "left right",
    "NAFill": "input cols values",
    "NADrop": "input cols min_non_nulls",
    "NAReplace": "input cols replacements",
    "NAReplace.Replacement": "old_value new_value",
    "StatSummary": "input statistics",
    "StatCrosstab": "input col1 col2",
    "StatDescribe": "input cols",
    "StatCov": "input col1 col2",
    "StatCorr": "input col1 col2 method",
    "StatApproxQuantile": "input cols probabilities relative_error",
    "StatFreqItems": "input cols support",
    "StatSampleBy": "input col fractions seed",
    "StatSampleBy.Fraction": "stratum fraction",
    "Catalog": """current_database set_current_database list_databases list_tables list_functions
        list_columns get_database get_table get_function database_exists table_exists
        function_exists drop_temp_view drop_global_temp_view is_cached cache_table uncache_table
        clear_cache refresh_table current_catalog list_catalogs drop_table drop_view list_views
        list_partitions""",
    "SetCurrentDatabase": "db_name",
    "ListDatabases": "pattern",
    "ListCatalogs": "pattern",
    "ListTables": "db_name pattern",
    "ListViews": "db_name pattern",
    "ListFunctions": "db_name pattern",
    "ListColumns": "table_name db_name",
    "ListPartitions": "table_name",
    "GetDatabase": "db_name",
    "GetTable": "table_name db_name",
    "GetFunction": "function_name db_name",
    "DatabaseExists": "db_name",
    "TableExists": "table_name db_name",
    "FunctionExists": "function_name db_name",
    "DropTempView": "view_name",
    "DropGlobalTempView": "view_name",
    "DropTable": "table_name if_exists purge",
    "DropView": "view_name if_exists",
    "IsCached": "table_name",
    "CacheTable": "table_name storage_level",
    "UncacheTable": "table_name",
    "RefreshTable": "table_name",
    "Expression": """common literal unresolved_attribute unresolved_function expression_string
        unresolved_star alias cast unresolved_regex sort_order lambda_function window
        unresolved_extract_value update_fields unresolved_named_lambda_variable
        common_inline_user_defined_function call_function named_argument_expression
        subquery_expression direct_shuffle_partition_id""",
    "ExpressionCommon": "origin",
    "Expression.UnresolvedAttribute": "unparsed_identifier plan_id is_metadata_column",
    "Expression.UnresolvedFunction": """function_name arguments is_distinct
        is_user_defined_function is_internal""",
    "Expression.ExpressionString": "expression",
    "Expression.UnresolvedStar": "unparsed_target plan_id",
    "Expression.Alias": "expr name metadata",
    "Expression.Cast": "expr type type_str eval_mode",
    "Expression.UnresolvedRegex": "col_name plan_id",
    "Expression.SortOrder": "child direction null_ordering",
    "Expression.LambdaFunction": "function arguments",
    "Expression.UnresolvedNamedLambdaVariable": "name_parts",
    "Expression.Window": "window_function partition_spec order_spec frame_spec",
    "Expression.Window.WindowFrame": "frame_type lower upper",
    "Expression.Window.WindowFrame.FrameBoundary": "current_row unbounded value",
    "Expression.UnresolvedExtractValue": "child extraction",
    "Expression.UpdateFields": "struct_expression field_name value_expression",
    "Expression.DirectShufflePartitionID": "child",
    "CallFunction": "function_name arguments",
    "NamedArgumentExpression": "key value",
    "SubqueryExpression": "plan_id subquery_type table_arg_options in_subquery_values",
    "SubqueryExpression.TableArgOptions": "partition_spec order_spec with_single_partition",
    "CommonInlineUserDefinedFunction": """function_name deterministic arguments python_udf
        is_distinct""",
    "CommonInlineUserDefinedTableFunction": "function_name deterministic arguments python_udtf",
    "PythonUDF": "output_type eval_type command python_ver",
    "PythonUDTF": "return_type eval_type command python_ver",
    "Expression.Literal": f"{_TYPES} data_type",
    "Expression.Literal.Decimal": "value precision scale",
    "Expression.Literal.CalendarInterval": "months days microseconds",
    "Expression.Literal.Array": "element_type elements",
    "Expression.Literal.Map": "key_type value_type keys values",
    "Expression.Literal.Struct": "struct_type elements",
    "Expression.Literal.Time": "nano precision",
    "Expression.Literal.TimestampNTZNanos": "epoch_micros nanos_within_micro precision",
    "Expression.Literal.TimestampLTZNanos": "epoch_micros nanos_within_micro precision",
    "DataType": f"{_TYPES} char var_char variant udt geometry geography unparsed",
    "DataType.Decimal": "scale precision",
    "DataType.String": "collation",
    "DataType.Char": "length",
    "DataType.VarChar": "length",
    "DataType.YearMonthInterval": "start_field end_field",
    "DataType.DayTimeInterval": "start_field end_field",
    "DataType.Array": "element_type contains_null",
    "DataType.Struct": "fields",
    "DataType.StructField": "name data_type nullable metadata",
    "DataType.Map": "key_type value_type value_contains_null",
    "DataType.UDT": "type python_class serialized_python_class sql_type",
    "DataType.Geometry": "srid",
    "DataType.Geography": "srid",
    "DataType.Unparsed": "data_type_string",
    "DataType.Time": "precision",
    "DataType.TimestampNTZNanos": "precision",
    "DataType.TimestampLTZNanos": "precision",
}
ALLOWED_FIELDS = frozenset(
    f"spark.connect.{message}.{field}"
    for message, fields in _ALLOWED.items()
    for field in fields.split()
)

_EXPLANATIONS = (
    (
        ("stream", "state", "watermark"),
        "Structured Streaming is not offered here.",
        "Use `spark.read` and `df.write`: the same DataFrame code runs on a batch.",
    ),
    (
        ("ml_", "jvm_class"),
        "Spark ML and its vector types are not offered here.",
        "Use `df.stat`, functions such as `corr` and `regr_slope`, or NumPy in a pandas UDF.",
    ),
    (
        ("java_udf", "scala"),
        "Java and Scala functions are not allowed here.",
        "Write it with built-in functions, or as a Python UDF.",
    ),
    (
        ("data_source", "predicates", "external", "create_table"),
        "Only built-in file formats can be read and written here.",
        "Use `spark.read` or `df.write` with csv, json, parquet, orc, text or xml.",
    ),
    (
        ("merge",),
        "Merging needs a table format such as Delta or Iceberg, which is not offered here.",
        "Join the two DataFrames, and write the outcome as a new table.",
    ),
)


def refusal_of(field: str) -> Refused:
    for words, message, hint in _EXPLANATIONS:
        if any(word in field for word in words):
            return Refused(message, hint)
    return Refused(
        f"This part of Spark ({field.replace('_', ' ')}) is not allowed here.",
        "Use DataFrame methods, SQL queries and Python UDFs on the tables that you were given.",
    )
