"""A Spark upgrade that adds a protobuf field fails here, until someone decides about it."""

import re
import zipfile
import zlib
from pathlib import Path

import pyspark

from app.connect.protos import proto
from app.gatekeeper.fields import ALLOWED_FIELDS
from app.gatekeeper.sql import _CHECKS, DENIED_RULES

DENIED = {
    "streaming": """Command.write_stream_operation_start Command.streaming_query_command Command.streaming_query_manager_command
        Command.streaming_query_listener_bus_command Read.is_streaming Read.DataSource.source_name Relation.apply_in_pandas_with_state
        GroupMap.initial_input GroupMap.initial_grouping_expressions GroupMap.is_map_groups_with_state GroupMap.output_mode
        GroupMap.timeout_conf GroupMap.state_schema GroupMap.transform_with_state_info""",
    "ML and pipelines": "Command.ml_command Relation.ml_relation Command.pipeline_command",
    "runs JVM code, a program or a plug-in": """Command.extension Relation.extension Expression.extension Relation.unknown
        Command.execute_external_command CommonInlineUserDefinedFunction.scalar_scala_udf CommonInlineUserDefinedFunction.java_udf
        Expression.typed_aggregate_expression DataType.UDT.jvm_class Command.register_data_source
        Relation.common_inline_user_defined_data_source Command.create_resource_profile_command Command.get_resources_command
        MapPartitions.profile_id""",
    "names a path, a host or an artifact": """Read.DataSource.predicates WriteOperationV2.table_properties Catalog.create_external_table
        Catalog.create_table Catalog.refresh_by_path Catalog.create_database PythonUDF.additional_includes
        Relation.cached_local_relation Relation.chunked_cached_local_relation""",
    "needs another catalog or a table format": """Command.merge_into_table_command Expression.merge_action Relation.relation_changes
        Catalog.set_current_catalog WriteOperation.with_schema_evolution WriteOperationV2.with_schema_evolution""",
    "SQL does the same": """Catalog.drop_database Catalog.recover_partitions Catalog.get_table_properties Catalog.get_create_table_string
        Catalog.truncate_table Catalog.analyze_table""",
    "hides the plan from us": "Plan.compressed_operation",
    "set by us": """AnalyzePlanRequest.session_id AnalyzePlanRequest.client_observed_server_side_session_id
        AnalyzePlanRequest.user_context AnalyzePlanRequest.client_type""",
    "the Python client does not send it here": """Command.remove_cached_remote_relation_command RelationCommon.source_info Origin.jvm_origin
        SqlCommand.sql SqlCommand.args SqlCommand.pos_args SqlCommand.named_arguments SqlCommand.pos_arguments SQL.args SQL.pos_args
        Join.join_data_type Expression.Literal.specialized_array""",
}


def reachable_fields():
    fields, pending = set(), [proto.Plan.DESCRIPTOR, proto.AnalyzePlanRequest.DESCRIPTOR]
    while pending:
        for field in pending.pop().fields:
            if field.full_name not in fields and field.name != "type_variation_reference":
                fields.add(field.full_name)
                inner = field.message_type
                if field.full_name in ALLOWED_FIELDS and inner and not inner.GetOptions().map_entry:
                    pending.append(inner)
    return fields


def test_every_field_is_allowed_or_denied_for_a_reason():
    denied = {f"spark.connect.{name}" for names in DENIED.values() for name in names.split()}
    assert reachable_fields() - ALLOWED_FIELDS == denied


def test_every_allowed_field_exists():
    assert ALLOWED_FIELDS - reachable_fields() == set()


def test_the_sql_grammar_is_the_one_that_was_reviewed():
    """Rules are denied by name. If this fails, look for new ones that name a path, a class or code."""
    (jar,) = Path(pyspark.__file__).parent.glob("jars/spark-sql-api*.jar")
    with zipfile.ZipFile(jar) as classes:
        parser = classes.read("org/apache/spark/sql/catalyst/parser/SqlBaseParser.class")
    rules = {name.decode() for name in re.findall(rb"RULE_([A-Za-z]+)", parser)}
    assert DENIED_RULES.keys() | _CHECKS.keys() <= rules
    assert (len(rules), zlib.crc32(" ".join(sorted(rules)).encode())) == (306, 451793340)
