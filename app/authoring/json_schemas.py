"""The course's TOML files as JSON Schema, with which editors complete and check them."""

import json

from app.content.schemas import CourseSpec, DatasetSpec, ExerciseSpec, Spec

FOLDER = ".schemas"
_SPECS: dict[str, type[Spec]] = {
    "course": CourseSpec,
    "dataset": DatasetSpec,
    "exercise": ExerciseSpec,
}


def schema_files() -> dict[str, str]:
    return {f"{FOLDER}/{name}.json": _document(spec) for name, spec in _SPECS.items()}


def _document(spec: type[Spec]) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **spec.model_json_schema()}
    if rows := schema["$defs"].get("RowsSpec") if "$defs" in schema else None:
        schema["$defs"]["RowsSpec"] = {"anyOf": [{"type": "string", "minLength": 1}, rows]}
    return json.dumps(schema, indent=2) + "\n"
