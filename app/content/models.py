"""A loaded course. Everything here has been validated."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

import pyarrow as pa

Language = Literal["python", "sql"]
Kind = Literal["narrow", "wide"]
ExerciseKind = Literal["write", "fix", "cheaper", "classify"]
Rule = Literal[
    "max_shuffles",
    "broadcast_join",
    "no_python_udf",
    "no_collect",
    "no_cartesian_product",
    "no_unpartitioned_window",
    "filter_reaches_scan",
]
_RULE_DESCRIPTIONS: dict[Rule, str] = {
    "broadcast_join": "A broadcast join",
    "no_python_udf": "No Python UDF",
    "no_collect": "No rows brought to the client, as by `collect`",
    "no_cartesian_product": "No cartesian product",
    "no_unpartitioned_window": "No window without `partitionBy`",
    "filter_reaches_scan": "A filter that reaches the file scan",
}


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    type: str  # as Spark's DDL spells it
    description: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    name: str  # the script's variable, and the name in SQL
    columns: tuple[Column, ...]
    description: str = ""
    qualified_name: str | None = None  # a second name, such as shop.bronze.events


@dataclass(frozen=True, slots=True)
class Generator:
    """A seeded PySpark script whose `result` is a table's rows. It runs in the sandbox."""

    source: str
    schema: pa.Schema
    file: str = field(default="", compare=False)  # relative to the course folder


@dataclass(frozen=True, slots=True, eq=False)
class Case:
    id: str
    description: str
    rows: Mapping[str, pa.Table | Generator]  # by table name; never generated in a visible case
    files: Mapping[str, bytes] = field(default_factory=dict)  # by relative path
    weight: float = 1  # its share of the output marks, relative to the other cases


@dataclass(frozen=True, slots=True)
class OrderKey:
    column: str
    descending: bool = False
    nulls: Literal["first", "last"] | None = None  # by default the smallest value, as in Spark


@dataclass(frozen=True, slots=True)
class Comparison:
    """How strictly a result must match the expected table."""

    order_by: tuple[OrderKey, ...] = ()
    exact_types: bool = False
    exact_names: bool = False
    column_order: bool = False
    unordered_arrays: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Requirement:
    """Something that must be true of how an answer runs."""

    rule: Rule
    most: int | None = None  # for `max_shuffles`

    @property
    def description(self) -> str:
        """Plain text, with `code` in backticks."""
        if self.rule != "max_shuffles":
            return _RULE_DESCRIPTIONS[self.rule]
        if not self.most:
            return "No shuffle"
        return f"At most {self.most} shuffle{'' if self.most == 1 else 's'}"


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    """A typical mistake, and what to tell a learner whose answer behaves like it."""

    id: str
    language: Language
    source: str
    message: str  # plain text, with `code` in backticks
    file: str = ""  # relative to the course folder


@dataclass(frozen=True, slots=True, eq=False)
class Exercise:
    id: str
    version: str  # a digest of its files
    title: str
    task_html: str
    starters: Mapping[Language, str]
    solutions: Mapping[Language, str]  # the first gives the expected rows
    tables: tuple[Table, ...]
    visible_case: Case
    hidden_cases: tuple[Case, ...]
    comparison: Comparison = Comparison()
    labelled: bool = True
    label_weight: float = 0.3
    open: bool = False
    private: bool = False  # learners reach it only through an assignment
    kind: ExerciseKind = "write"  # in `classify` the starter is given, and only labels earn marks
    hints: tuple[str, ...] = ()  # HTML, from a nudge to nearly the answer
    explanation_html: str = ""  # of the model solution
    wrong_answers: tuple[WrongAnswer, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    plan_weight: float = 0  # the output earns what the labels and the plan leave
    # Changes to the solution that no case can catch, each with the reason.
    harmless_changes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Prose:
    html: str


@dataclass(frozen=True, slots=True)
class Snippet:
    language: Language
    source: str
    output: str | None = None  # what Spark prints for it
    error: str | None = None  # for a block that is meant to fail: words from the error
    output_varies: bool = False  # it is only an example of what is printed
    line: int = field(default=1, compare=False)  # of the opening fence
    # The lines of its `output` block, counted from 0: an empty range where it would stand.
    output_lines: range = field(default=range(0), compare=False)


@dataclass(frozen=True, slots=True)
class Example:
    """A runnable block, with a tab for each language. Later blocks see what its first defined."""

    id: str
    snippets: tuple[Snippet, ...]


@dataclass(frozen=True, slots=True)
class Option:
    html: str
    explanation_html: str
    correct: bool  # in a `classify` check each option is a step, and this means that it is wide


@dataclass(frozen=True, slots=True)
class Check:
    id: str
    kind: Literal["single", "multiple", "predict", "classify"]
    question_html: str
    options: tuple[Option, ...]
    line: int = field(default=1, compare=False)


@dataclass(frozen=True, slots=True)
class EmbeddedExercise:
    exercise_id: str


Block = Prose | Example | Check | EmbeddedExercise


@dataclass(frozen=True, slots=True)
class Heading:
    anchor: str
    text: str


@dataclass(frozen=True, slots=True)
class Article:
    """What a lesson and an entry of the reference share."""

    id: str
    title: str
    summary: str
    headings: tuple[Heading, ...]
    blocks: tuple[Block, ...]
    file: str  # relative to the course folder

    def snippets_before(self, example_id: str) -> tuple[Snippet, ...]:
        """What must run ahead of an example. Blocks that are meant to fail are left out."""
        examples = (block for block in self.blocks if isinstance(block, Example))
        earlier = takewhile(lambda example: example.id != example_id, examples)
        firsts = (example.snippets[0] for example in earlier)
        return tuple(snippet for snippet in firsts if snippet.error is None)


@dataclass(frozen=True, slots=True)
class Lesson(Article):
    number: int
    minutes: int

    @property
    def exercise_ids(self) -> list[str]:
        return [block.exercise_id for block in self.blocks if isinstance(block, EmbeddedExercise)]


@dataclass(frozen=True, slots=True)
class Ruling:
    """What Spark's planner said of the last step of an example."""

    kind: Kind
    either: bool  # both labels count, and `kind` is the usual answer
    code: str
    reason: str


@dataclass(frozen=True, slots=True)
class Entry(Article):
    """One method in the reference."""

    covers: tuple[str, ...]  # the names by which its uses are found
    rulings: tuple[Ruling, ...]
    group: str = field(default="", compare=False)
    # The lines of its `kinds` block, counted from 0: an empty range where it would stand.
    kinds_lines: range = field(default=range(0), compare=False)

    @property
    def kind(self) -> Kind | Literal["depends"] | None:
        """None for what is no step, such as an action."""
        kinds = {ruling.kind for ruling in self.rulings}
        return "depends" if len(kinds) > 1 else next(iter(kinds), None)


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    title: str
    summary: str
    lessons: tuple[Lesson, ...]
    exercises: Mapping[str, Exercise]
    tables: tuple[Table, ...]  # what lessons, the playground and `run` can read
    playground: Case
    reference: Mapping[str, Entry] = field(default_factory=dict)

    @property
    def listed_exercises(self) -> tuple[Exercise, ...]:
        """Those that anyone may be told of."""
        return tuple(each for each in self.exercises.values() if not each.private)

    @property
    def articles(self) -> tuple[Article, ...]:
        return (*self.lessons, *self.reference.values())

    @property
    def parts(self) -> tuple[Lesson | Exercise | Entry, ...]:
        return (*self.lessons, *self.exercises.values(), *self.reference.values())
