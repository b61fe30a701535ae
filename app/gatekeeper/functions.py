"""SQL functions that reach beyond the data."""

from collections.abc import Callable, Iterable

from app.gatekeeper.files import check_options
from app.limits import Refused

CALL_JAVA = ("reflect", "try_reflect", "java_method")
_NEED_PLUGINS = ("from_avro", "to_avro", "schema_of_avro", "from_protobuf", "to_protobuf")
# Their options can name a file. The number is the options' position among the arguments.
_TAKE_FILE_OPTIONS = {"from_xml": 2, "schema_of_xml": 1, "to_xml": 1}


def check_function(
    name: str, argument_count: int, literal_map_at: Callable[[int], Iterable[str] | None]
) -> None:
    """`literal_map_at` gives an argument's keys and values, if it is a map of plain strings."""
    name = name.rpartition(".")[2].strip("` ").lower()
    if name in CALL_JAVA:
        raise Refused(
            f"`{name}` calls Java code, which is not allowed here.",
            "Use a built-in function, or a Python UDF.",
        )
    if name in _NEED_PLUGINS:
        raise Refused(f"`{name}` is not offered here.", "`from_json` and `to_json` are nearest.")
    position = _TAKE_FILE_OPTIONS.get(name)
    if position is not None and argument_count > position:
        literals = literal_map_at(position)
        if literals is None:
            raise Refused(
                f"The options of `{name}` must be written out as plain strings.",
                "For instance: map('rowTag', 'order').",
            )
        pairs = iter(literals)
        check_options(zip(pairs, pairs, strict=False))
