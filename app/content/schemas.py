"""The TOML files of a course, as authors write them. docs/authoring.md describes every field."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from app.content.ddl import parse_type
from app.content.models import ExerciseKind

ID_PATTERN = r"[a-z0-9]+(?:-[a-z0-9]+)*"
NAME_PATTERN = r"[a-z][a-z0-9_]*"


def _valid_type(ddl: str) -> str:
    parse_type(ddl)
    return ddl


Text = Annotated[str, Field(min_length=1)]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class RowsSpec(Spec):
    """Where a table's rows come from, and the answers to what the file leaves open."""

    file: Text | None = None
    empty: bool = False
    sheet: Text | None = None
    encoding: Text = "utf-8-sig"
    decimal_mark: Literal[".", ","] | None = None
    date_format: Text | None = None
    timestamp_format: Text | None = None
    null_values: list[str] | None = None
    spaces: Literal["keep", "trim"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_file_name(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _file_or_empty(self) -> Self:
        if self.empty == (self.file is not None):
            raise ValueError("Give either `file` or `empty = true`.")
        return self


class ColumnSpec(Spec):
    name: Text
    type: Annotated[str, AfterValidator(_valid_type)]
    description: str = ""


class DatasetSpec(Spec):
    description: str = ""
    qualified_name: str | None = Field(None, pattern=rf"^{NAME_PATTERN}(\.{NAME_PATTERN}){{1,2}}$")
    columns: list[ColumnSpec] = Field(min_length=1)
    rows: RowsSpec


class CaseSpec(Spec):
    description: Text = "The rows shown with the task"
    rows: dict[str, RowsSpec] = Field(default_factory=dict)
    files: Text | None = None
    weight: float = Field(1, gt=0, le=1000)


class HiddenCaseSpec(CaseSpec):
    id: str = Field(pattern=f"^{ID_PATTERN}$")
    description: Text = Field()


class OrderKeySpec(Spec):
    column: Text
    descending: bool = False
    nulls: Literal["first", "last"] | None = None


class ComparisonSpec(Spec):
    order_by: list[OrderKeySpec] = Field(default_factory=list)
    exact_types: bool = False
    exact_names: bool = False
    column_order: bool = False
    unordered_arrays: list[Text] = Field(default_factory=list)


class PlanSpec(Spec):
    max_shuffles: int | None = Field(None, ge=0)
    broadcast_join: bool = False
    no_python_udf: bool = False
    no_collect: bool = False
    no_cartesian_product: bool = False
    no_unpartitioned_window: bool = False
    filter_reaches_scan: bool = False


class WrongAnswerSpec(Spec):
    file: Text
    message: Text


class ExerciseSpec(Spec):
    title: Text
    kind: ExerciseKind = "write"
    tables: list[Text]
    open: bool = False
    private: bool = False
    labelled: bool = True
    label_weight: float = Field(0.3, ge=0, lt=1)
    plan_weight: float = Field(0.3, ge=0, lt=1)
    hints: list[Text] = Field(default_factory=list)
    explanation: str = ""
    harmless_changes: dict[str, Text] = Field(default_factory=dict)
    plan: PlanSpec = PlanSpec()
    wrong: list[WrongAnswerSpec] = Field(default_factory=list)
    comparison: ComparisonSpec = ComparisonSpec()
    visible: CaseSpec = CaseSpec()
    hidden: list[HiddenCaseSpec] = Field(default_factory=list)


class CourseSpec(Spec):
    title: Text
    summary: Text
    files: Text | None = None
