"""Arrow types as Spark knows them."""

import pyarrow as pa

_NAMES = {
    pa.null(): "void",
    pa.bool_(): "boolean",
    pa.int8(): "tinyint",
    pa.int16(): "smallint",
    pa.int32(): "int",
    pa.int64(): "bigint",
    pa.float32(): "float",
    pa.float64(): "double",
    pa.string(): "string",
    pa.large_string(): "string",
    pa.string_view(): "string",
    pa.binary(): "binary",
    pa.large_binary(): "binary",
    pa.binary_view(): "binary",
    pa.date32(): "date",
    pa.date64(): "date",
    pa.month_day_nano_interval(): "interval",
}


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType) and not (
        pa.types.is_map(kind)
    )


def is_number(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def is_variant(kind: pa.DataType) -> bool:
    """Spark sends a VARIANT as a struct of two binary fields, one of them marked."""
    return bool(pa.types.is_struct(kind)) and any(
        (field.metadata or {}).get(b"variant") == b"true" for field in kind
    )


def is_year_month(kind: pa.DataType) -> bool:
    return bool(kind.id == pa.lib.Type_INTERVAL_MONTHS)


def variant_json(value: bytes, metadata: bytes) -> str:
    # Imported here because it is slow to import and rarely needed.
    from pyspark.sql.types import VariantVal

    return VariantVal(value, metadata).toJson()


def type_name(kind: pa.DataType) -> str:
    if pa.types.is_dictionary(kind):
        return type_name(kind.value_type)
    if pa.types.is_decimal(kind):
        return f"decimal({kind.precision},{kind.scale})"
    if pa.types.is_timestamp(kind):
        return "timestamp" if kind.tz else "timestamp_ntz"
    if pa.types.is_time(kind):
        return "time"
    if pa.types.is_duration(kind):
        return "interval day to second"
    if is_year_month(kind):
        return "interval year to month"
    if pa.types.is_map(kind):
        return f"map<{type_name(kind.key_type)},{type_name(kind.item_type)}>"
    if is_list(kind):
        return f"array<{type_name(kind.value_type)}>"
    if is_variant(kind):
        return "variant"
    if pa.types.is_struct(kind):
        return f"struct<{','.join(f'{field.name}:{type_name(field.type)}' for field in kind)}>"
    return _NAMES.get(kind, str(kind))


def readable(column: pa.ChunkedArray) -> pa.Array:
    """One array that Python can open: pyarrow has no class for year-month intervals."""
    kind = _storage(column.type)
    if kind != column.type:
        column = _reinterpret(column, kind)
    array = column.combine_chunks()
    return array.dictionary_decode() if pa.types.is_dictionary(kind) else array


def _storage(kind: pa.DataType) -> pa.DataType:
    if is_year_month(kind):
        return pa.int32()
    if pa.types.is_map(kind):
        return pa.map_(_stored(kind.key_field), _stored(kind.item_field))
    if pa.types.is_list(kind):
        return pa.list_(_stored(kind.value_field))
    if pa.types.is_struct(kind):
        return pa.struct(map(_stored, kind))
    return kind


def _stored(field: pa.Field) -> pa.Field:
    return field.with_type(_storage(field.type))


def _reinterpret(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    # Through Arrow's C interface, the one way to the buffers of an array with no Python class.
    schema = pa.schema([("value", kind)])
    batches = [
        pa.RecordBatch._import_from_c_capsule(
            schema.__arrow_c_schema__(), batch.__arrow_c_array__()[1]
        )
        for batch in pa.table([column], names=["value"]).to_batches()
    ]
    return pa.Table.from_batches(batches, schema).column(0)
