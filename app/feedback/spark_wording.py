"""Words for Spark's error classes. A name in braces is one of the error's own parameters."""

from typing import NamedTuple


class Wording(NamedTuple):
    message: str
    hint: str  # {code} is the expression found by `at`, and {F} the learner's functions module
    at: tuple[str, ...] = ()  # the calls or operators that can cause it


_CASTS = ("cast", "astype", "to_date", "to_timestamp")
_DATES = ("to_date", "to_timestamp", "unix_timestamp", "date_format")
_UNIONS = ("union", "unionAll", "unionByName", "exceptAll", "subtract", "intersect")
_TOO_BIG = Wording(
    "A value is too large for its type.",
    'Use a wider type first, as with `.cast("long")`, or `try_cast` to get null instead.',
)
_BAD_PATTERN = Wording(
    "Spark does not accept this date pattern.",
    "Case matters: `yyyy` is the year, `MM` the month, `dd` the day, `HH` the hour and `mm` the "
    "minute.",
    _DATES,
)
_NOT_AGGREGATED = Wording(
    "This mixes an aggregate with a column that has many values in each group.",
    "Put that column in the `groupBy`, or aggregate it too inside `agg`. To keep every row "
    "beside a total, use `.over(Window.partitionBy(...))`.",
)
_COMPUTE_FIRST = "Make it a column first, with `{method}` and a name, and then filter on that name."

# A parameter that is a path names the folder on the server, so none is quoted.
WORDING = {
    "CAST_INVALID_INPUT": Wording(
        "The value {expression} cannot be cast to {targetType}.",
        "Use `try_cast`, which gives null for such a value, or clean the text first. Spark also "
        "casts when text meets a number, and `{F}.try_to_date` does the same for dates.",
        _CASTS,
    ),
    "CAST_OVERFLOW": _TOO_BIG,
    "ARITHMETIC_OVERFLOW": _TOO_BIG,
    "BINARY_ARITHMETIC_OVERFLOW": _TOO_BIG,
    "NUMERIC_VALUE_OUT_OF_RANGE": _TOO_BIG,
    "DIVIDE_BY_ZERO": Wording(
        "In at least one row, this divides by zero.",
        "Write `{F}.try_divide({operands})`, which gives null for those rows.",
        ("Div",),
    ),
    "REMAINDER_BY_ZERO": Wording(
        "In at least one row, this takes the remainder of a division by zero.",
        "Write `{F}.try_mod({operands})`, which gives null there, as `try_divide` does.",
        ("Mod",),
    ),
    "INVALID_ARRAY_INDEX": Wording(
        "One row's array has no element at index {indexValue}: its length is {arraySize}.",
        "Indexes start at 0. `{F}.get(array, {indexValue})` gives null past the end.",
        ("Subscript", "getItem"),
    ),
    "INVALID_ARRAY_INDEX_IN_ELEMENT_AT": Wording(
        "One row's array has no element number {indexValue}: its length is {arraySize}.",
        "`{F}.try_element_at` gives null past the end.",
        ("element_at",),
    ),
    "INVALID_INDEX_OF_ZERO": Wording(
        "This function counts from 1, so there is no element 0.",
        "Use 1 for the first element, or `{F}.get(array, 0)`.",
        ("element_at", "try_element_at", "split_part"),
    ),
    "CANNOT_PARSE_TIMESTAMP": Wording(
        "A value does not fit the date pattern: {message}",
        "Compare the pattern with the data. `{F}.try_to_date` and `{F}.try_to_timestamp` give "
        "null for a value that does not fit.",
        _DATES,
    ),
    "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION": _BAD_PATTERN,
    "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN": _BAD_PATTERN,
    "INVALID_DATETIME_PATTERN": _BAD_PATTERN,
    "INVALID_PARAMETER_VALUE.PATTERN": Wording(
        "{value} is not a valid regular expression.",
        'Escape a character that has a special meaning, as in `"[*]"`.',
    ),
    "NUM_COLUMNS_MISMATCH": Wording(
        "One side of this {operator} has {firstNumColumns} columns, and the other has "
        "{invalidNumColumns}.",
        "`select` the same columns on both sides, or use "
        "`unionByName(other, allowMissingColumns=True)` to fill the gaps with null.",
        _UNIONS,
    ),
    "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES": Wording(
        "Only one side has the column `{colName}`.",
        "`select` the same columns on both sides, or pass `allowMissingColumns=True` to "
        "`unionByName`.",
        _UNIONS,
    ),
    "INCOMPATIBLE_COLUMN_TYPE": Wording(
        "The {columnOrdinalNumber} column is {dataType2} on one side and {dataType1} on the other.",
        "Columns are paired by position. Use `unionByName`, or cast one side.",
        _UNIONS,
    ),
    "MISSING_AGGREGATION": _NOT_AGGREGATED,
    "MISSING_GROUP_BY": _NOT_AGGREGATED,
    "NESTED_AGGREGATE_FUNCTION": Wording(
        "One aggregate cannot go inside another.",
        "Use two steps: name the inner one in a first `agg`, and aggregate that in a second.",
    ),
    "INVALID_WHERE_CONDITION": Wording(
        "A filter looks at one row at a time, so it cannot hold an aggregate.",
        _COMPUTE_FIRST.format(method="agg"),
    ),
    "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE": Wording(
        "A window function cannot be used here.", _COMPUTE_FIRST.format(method="withColumn")
    ),
    "UNSUPPORTED_GENERATOR": Wording(
        "A function such as `explode` cannot go inside another expression.",
        "Give it a `select` or a `withColumn` of its own, and work on the new column afterwards.",
        ("explode", "explode_outer", "posexplode"),
    ),
    "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN": Wording(
        "A filter needs a condition, but `{filter}` is of type {type}.",
        "Compare it with something, or test it with `isNotNull()`.",
    ),
    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE": Wording(
        "`{sqlExpr}` needs a value of type {requiredType}, but `{inputSql}` is {inputType}.",
        "Check the types with `printSchema()`, and convert with `cast`, `split` or `from_json`.",
    ),
    "DATATYPE_MISMATCH": Wording(
        "The types in `{sqlExpr}` do not fit together.",
        "Check them with `printSchema()`, and `cast` one side.",
    ),
    "UNSUPPORTED_DATATYPE": Wording(
        "Spark has no type {typeName}.",
        "The usual ones are `int`, `long`, `double`, `decimal(10,2)`, `string`, `boolean`, `date` "
        "and `timestamp`.",
    ),
    "UNSUPPORTED_EXPR_FOR_WINDOW": Wording(
        "`over` must follow an aggregate or a window function, and `{sqlExpr}` is neither.",
        "Put `.over(...)` straight after the function, as in `{F}.sum(...).over(window)`, and "
        "round or add afterwards.",
        ("over",),
    ),
    "TABLE_OR_VIEW_NOT_FOUND": Wording(
        "There is no table or view `{relationName}`.",
        "Check its spelling. SQL cannot see a Python variable until `createOrReplaceTempView` "
        "has given it a name.",
    ),
    "UNRESOLVED_ROUTINE": Wording(
        "Spark has no function `{routineName}`.",
        "Check its spelling. A Python function must first be named with `spark.udf.register`.",
    ),
    "COLUMN_ALREADY_EXISTS": Wording(
        "Two columns are called `{columnName}`, and here each needs a name of its own.",
        "Drop one, or rename it with `alias`. A join on a key's name keeps that key only once.",
    ),
    "PATH_NOT_FOUND": Wording(
        "There is no file or folder at this path.",
        "Use the tables and files that the task names, or write the file first. The files on your "
        "own computer are not here.",
    ),
    "PATH_ALREADY_EXISTS": Wording(
        "Something has been written to this path already.",
        'Put `.mode("overwrite")` or `.mode("append")` after `write`, or choose another path.',
    ),
    "TRAILING_COMMA_IN_SELECT": Wording(
        "A comma stands after the last column of the `SELECT`.", "Remove the comma before `FROM`."
    ),
    "PARSE_SYNTAX_ERROR": Wording(
        "Syntax error in the SQL, at or just before {error}.",
        "Look for a missing comma, quote or bracket. In SQL, conditions are joined by `AND` and "
        "`OR`, and a name with a space goes in backticks.",
    ),
}
SQL_HINTS = {
    "CAST_INVALID_INPUT": "Use `try_cast(... AS {targetType})`, which gives NULL for such a value.",
    "DIVIDE_BY_ZERO": "Use `try_divide(a, b)`, or divide by `nullif(b, 0)`.",
    "INVALID_ARRAY_INDEX": "`get(array, {indexValue})` gives NULL past the end.",
    "NUM_COLUMNS_MISMATCH": "Select the same columns, in the same order, on both sides.",
    "MISSING_AGGREGATION": "Add that column to `GROUP BY`, or aggregate it too.",
    "MISSING_GROUP_BY": "Add a `GROUP BY` with the columns that are not aggregated.",
    "INVALID_WHERE_CONDITION": "Filter groups with `HAVING`, after `GROUP BY`.",
    "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE": "Name it in a subquery, and filter the outer query.",
    "NESTED_AGGREGATE_FUNCTION": "Work out the inner one in a subquery.",
    "TABLE_OR_VIEW_NOT_FOUND": "Check its spelling. `SHOW TABLES` lists the names.",
    "UNRESOLVED_ROUTINE": "Check its spelling. Spark's name may differ from another database's.",
    "DATATYPE_MISMATCH": "Convert the value with `CAST(... AS ...)`.",
}
_OF_TYPES = ("CAST_INVALID_INPUT", "DATATYPE_MISMATCH")
_OF_SYNTAX = ("PARSE_SYNTAX_ERROR",)
# Classes of error, a pattern in `sql_outline`, and a better hint. A group marks the mistake's line.
SQL_HABITS = (
    (_OF_SYNTAX, r"\bselect\s+(top)\s+\d", "Spark has no `TOP`. End the query with `LIMIT`."),
    (
        _OF_SYNTAX,
        r"\b(?:group|order)\s+by\b(?:(?!\bselect\b)[^();]){1,200}\b(where)\b",
        "`WHERE` comes before `GROUP BY` and `ORDER BY`. To filter groups, use `HAVING`.",
    ),
    (
        (*_OF_TYPES, *_OF_SYNTAX),
        r"[<>=][^&|,()]{1,60}(&|(?<!\|)\|(?!\|))[^&|,()]{1,60}[<>=]",
        "In SQL, `&` and `|` work on bits. Join conditions with `AND` and `OR`.",
    ),
    (
        _OF_TYPES,
        r"\b__+\s{0,9}\+(?!\s{0,9}interval)|\+\s{0,9}__+\b",
        "`+` adds numbers. Join text with `concat(...)` or `||`.",
    ),
    (("TRAILING_COMMA_IN_SELECT",), r",\s{1,200}from\b", ""),
    (("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE",), r"\b(?:where|having)\b.{1,200}?\b(over)\b", ""),
)
