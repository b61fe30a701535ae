"""Note what only the running script knows about an error: where exactly, and what was what."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from types import ModuleType, TracebackType

from pyspark.sql import Column, DataFrame, functions

from app.sandbox.protocol import SCRIPT_NAME, Scene

_MOST_NAMES = 1_000
_ABOUT_NAMES = (AttributeError, ImportError, NameError, TypeError)


def spark_names(names: Mapping[str, object]) -> dict[str, str]:
    """The variables that hold a DataFrame or a Column."""
    kinds = ((name, type(value)) for name, value in islice(names.items(), _MOST_NAMES))
    return {
        name: "Column" if Column in kind.__mro__ else "DataFrame"
        for name, kind in kinds
        if (Column in kind.__mro__ or DataFrame in kind.__mro__) and _is_name(name)
    }


def scene_of(error: BaseException) -> Scene | None:
    # A script's objects can raise at any touch, and the error itself must still be reported.
    with suppress(Exception):
        innermost = None
        trace = error.__traceback__
        while trace is not None:
            if trace.tb_frame.f_code.co_filename == SCRIPT_NAME:
                innermost = trace
            trace = trace.tb_next
        return innermost and _scene(error, innermost)
    return None


def _scene(error: BaseException, trace: TracebackType) -> Scene:
    frame = trace.tb_frame
    _, end_line, column, end_column = next(
        islice(frame.f_code.co_positions(), trace.tb_lasti // 2, None)
    )
    names = frame.f_globals | frame.f_locals
    offered = {}
    owner = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
    if isinstance(error, _ABOUT_NAMES):
        # An instance's own `dir` can run the script's code, or ask Spark for a schema.
        holder = owner if isinstance(owner, ModuleType | type) else type(owner)
        owners = {"DataFrame": DataFrame, "Column": Column, "functions": functions, "owner": holder}
        offered = {key: _public(dir(each)) for key, each in owners.items()}
        offered["variables"] = _public(list(names))
    return Scene(
        start_column=column or 0,
        end=(end_line or 0, end_column or 0),
        spark_names=spark_names(names),
        owner=(owner.__name__ if isinstance(owner, ModuleType) else type(owner).__name__)[:100],
        offered=offered,
    )


def _public(names: list[str]) -> tuple[str, ...]:
    return tuple(name for name in names[:_MOST_NAMES] if _is_name(name) and name[0] != "_")


def _is_name(name: object) -> bool:
    return type(name) is str and name.isidentifier() and len(name) <= 100
