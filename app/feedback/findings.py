"""Words for what the sandbox saw in a script's frames."""

from app.feedback.phrases import listed, plural
from app.feedback.problem import Problem
from app.feedback.silent import null_in_list
from app.feedback.syntax import nearest
from app.sandbox.protocol import Finding, FindingKind

# {a} and {b} are the first two names, {all} lists them all, and {rows} counts the rows affected.
_WORDS: dict[FindingKind, tuple[str, str]] = {
    "union_by_position": (
        "This union stacks the `{b}` values of the second table under `{a}`.",
        "`union` pairs columns by position, whatever they are called. Use `unionByName`.",
    ),
    "join_multiplied": (
        "This join added {rows}, because some rows have several partners on {all}.",
        "A key that appears more than once on the other side repeats the row, and any sum of it. "
        'Make the key unique there with `dropDuplicates`, or use a `"left_semi"` join if you '
        "only need to know that a partner exists.",
    ),
    "join_dropped": (
        "This join dropped {rows} with no partner on {all}.",
        'An inner join keeps only the rows that match. To keep the rest, pass `how="left"`.',
    ),
    "filter_after_outer_join": (
        "This filter on `{a}` removed {rows} that the outer join had kept.",
        "A row with no partner has a null `{a}`, so the filter turns this into an inner join. "
        "Filter that table before the join, or move the test into the join condition.",
    ),
    "any_row_kept": (
        "Rows that share {all} differ in other columns, and `dropDuplicates` keeps any one.",
        "Sorting first does not decide which. To choose, number the rows with `F.row_number()` "
        'over `Window.partitionBy("{a}").orderBy(...)`, and keep number 1.',
    ),
    "explode_dropped": (
        "`{a}` dropped {rows} in which `{b}` is empty or null.",
        "To keep such a row, with a null, use `F.{a}_outer`.",
    ),
    "negation_dropped_nulls": (
        "This filter also dropped {rows} in which `{a}` is null.",
        "A comparison with null is neither true nor false, and a filter keeps only what is true. "
        'To keep them, add `| F.col("{a}").isNull()`, or negate `eqNullSafe`.',
    ),
    "null_in_arithmetic": (
        "`{a}` is null in {rows}, and arithmetic with a null gives null.",
        'If a missing `{a}` means zero, write `F.coalesce("{a}", F.lit(0))`.',
    ),
    "null_in_concat": (
        "`{a}` is null in {rows}, and `concat` with a null gives null.",
        'Use `F.concat_ws`, which skips nulls, or `F.coalesce("{a}", F.lit(""))`.',
    ),
    "count_skipped_nulls": (
        "Counting `{a}` skipped {rows} in which it is null.",
        'The count of a column leaves out its nulls. To count rows, write `F.count("*")`.',
    ),
    "no_otherwise": (
        "This `when` gives null in {rows}, which no branch matches.",
        "End it with `.otherwise(...)` to give the remaining rows a value.",
    ),
    "numbers_as_text": (
        '`{a}` holds numbers as text, which is ordered letter by letter: "9" comes after "10".',
        'Cast the string to a number first, as in `F.col("{a}").cast("double")`.',
    ),
    "running_total": (
        "This window has an `orderBy`, so `{a}` sees only the rows up to the current one.",
        "That gives a running `{a}`. For the whole group, leave out `orderBy`, or set the frame "
        "with `rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)`.",
    ),
}


def from_finding(finding: Finding) -> Problem:
    first, second, *rest = (*finding.names, "the value", "the value")
    if finding.kind == "null_in_list":
        return null_in_list(finding.line)
    if finding.kind == "rename_missing":
        return _missing_rename(first, second, rest[:-2], finding.line)
    rows = plural(finding.count, "row")
    message, hint = (
        text.format(a=first, b=second, all=listed(dict.fromkeys(finding.names)), rows=rows)
        for text in _WORDS[finding.kind]
    )
    return Problem(line=finding.line, message=message, hint=hint)


def _missing_rename(old: str, new: str, columns: list[str], line: int | None) -> Problem:
    computed = next((name for name in columns if old in name and "(" in name), None)
    if computed:
        hint = f'Write `withColumnRenamed("{computed}", "{new}")`, or name the column where it is '
        hint += f'made, with `.alias("{new}")`.'
    elif new in columns:
        hint = f'`withColumnRenamed` takes the old name first: `("{new}", "{old}")`.'
    elif meant := nearest(old, columns):
        hint = f'Did you mean `withColumnRenamed("{meant}", "{new}")`?'
    else:
        hint = f"`withColumnRenamed` ignores a name that is missing. There are {listed(columns)}."
    message = f"There is no column `{old}` here, so nothing is renamed to `{new}`."
    return Problem(line=line, message=message, hint=hint)
