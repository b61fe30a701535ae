"""What Spark has in place of the names that learners bring from pandas, Python and elsewhere."""

_POSITIONS = "Spark's rows have no positions. Take the first few with `{x}.orderBy(...).limit(n)`."
_NEW_COLUMN = 'Compute a column with `{x}.withColumn("name", ...)` and the functions in `{F}`.'
_ROWS = "Loop over `{x}.collect()`, or better, let `withColumn` work on all the rows at once."
_NULLS = 'Test one column with `{F}.col("name").isNull()` or `.isNotNull()`.'

# {x} is the learner's own DataFrame or Column, and {F} their name for the functions module.
PANDAS_FRAME = {
    "iloc": _POSITIONS,
    "iat": _POSITIONS,
    "index": _POSITIONS,
    "nlargest": "Write `{x}.orderBy({F}.desc(...)).limit(n)`.",
    "nsmallest": "Write `{x}.orderBy(...).limit(n)`.",
    "loc": "Choose rows with `{x}.filter(...)` and columns with `select(...)`.",
    "at": "Choose rows with `{x}.filter(...)` and columns with `select(...)`.",
    "query": "Write `{x}.filter(...)`, which also takes a condition as text.",
    "shape": "Count rows with `{x}.count()`, and columns with `len({x}.columns)`.",
    "size": "Count rows with `{x}.count()`.",
    "empty": "Write `{x}.isEmpty()`.",
    "values": "Fetch the rows with `{x}.collect()`.",
    "sort_values": "Sort with `{x}.orderBy(...)`.",
    "sort_index": "Sort with `{x}.orderBy(...)`.",
    "rename": 'Write `{x}.withColumnRenamed("old", "new")`.',
    "assign": _NEW_COLUMN,
    "apply": _NEW_COLUMN,
    "map": _NEW_COLUMN,
    "insert": _NEW_COLUMN,
    "astype": 'Write `{x}.withColumn("name", {F}.col("name").cast("int"))`.',
    "merge": "Write `{x}.join(other, on=..., how=...)`.",
    "append": "Write `{x}.unionByName(other)`, and assign the result.",
    "value_counts": "Write `{x}.groupBy(...).count()`.",
    "nunique": "Write `{x}.select({F}.count_distinct(...))`.",
    "unique": "Write `{x}.distinct()`.",
    "duplicated": "Find repeats with `{x}.groupBy(...).count()`, or use `dropDuplicates`.",
    "pivot_table": "Write `{x}.groupBy(...).pivot(...).agg(...)`.",
    "reset_index": "A Spark DataFrame has no index, so leave this call out.",
    "set_index": "A Spark DataFrame has no index, so leave this call out.",
    "copy": "A Spark DataFrame never changes, so it needs no copy. Leave this call out.",
    "info": "See the columns and their types with `{x}.printSchema()`.",
    "iterrows": _ROWS,
    "itertuples": _ROWS,
    "isna": _NULLS,
    "isnull": _NULLS,
    "notna": _NULLS,
    "notnull": _NULLS,
    "to_csv": "Write `{x}.write.csv(path)`.",
    "to_parquet": "Write `{x}.write.parquet(path)`.",
    "to_dict": "Write `[row.asDict() for row in {x}.collect()]`.",
}
PANDAS_COLUMN = {
    "isna": "Write `{x}.isNull()`.",
    "notna": "Write `{x}.isNotNull()`.",
    "notnull": "Write `{x}.isNotNull()`.",
    "fillna": "Write `{F}.coalesce({x}, {F}.lit(...))`, or call `fillna` on the DataFrame.",
    "unique": "Write `select({x}).distinct()` on the DataFrame.",
    "nunique": "Write `{F}.count_distinct({x})` inside `agg` or `select`.",
    "value_counts": "Write `groupBy({x}).count()` on the DataFrame.",
    "tolist": "Write `select({x}).collect()` on the DataFrame.",
    "to_list": "Write `select({x}).collect()` on the DataFrame.",
    "apply": "Use the functions in `{F}`, such as `{F}.when`, or else a `{F}.udf`.",
    "map": "Use the functions in `{F}`, such as `{F}.when`, or else a `{F}.udf`.",
    "shift": "Write `{F}.lag({x}).over(window)`.",
    "cumsum": "Write `{F}.sum({x}).over(window)`, with an ordered window.",
}
_BARE_NAMES = 'Pass the names on their own, as in `{call}("a", "b")`.'
_TWO_KEYS = 'Join on a condition, as in `a.join(b, a["x"] == b["y"])`.'
PANDAS_ARGUMENTS = {
    "inplace": "A DataFrame never changes. Leave this out, and assign what `{call}` returns.",
    "columns": _BARE_NAMES,
    "by": _BARE_NAMES,
    "axis": "Leave it out. Spark's `drop` removes columns, and `filter` removes rows.",
    "as_index": "Leave it out: the keys of a group are always columns.",
    "keep": "To choose the row that is kept, use `row_number` over an ordered window.",
    "left_on": _TWO_KEYS,
    "right_on": _TWO_KEYS,
}
# Other languages' names for a function in pyspark.sql.functions.
FUNCTION_FOR = {
    "strip": "trim",
    "lstrip": "ltrim",
    "rstrip": "rtrim",
    "len": "length",
    "title": "initcap",
    "capitalize": "initcap",
    "average": "avg",
    "upcase": "upper",
    "downcase": "lower",
    "toUpperCase": "upper",
    "toLowerCase": "lower",
    "nunique": "count_distinct",
    "distinct": "count_distinct",
}
ON_WINDOWS = {"sort": "orderBy", "groupBy": "partitionBy", "groupby": "partitionBy"}
# Python's own functions, and what does their work on a Column.
BUILT_INS = {
    "sum": "{F}.sum({x})",
    "max": "{F}.max({x})",
    "min": "{F}.min({x})",
    "round": "{F}.round({x})",
    "abs": "{F}.abs({x})",
    "len": "{F}.length({x})",
    "int": '{x}.cast("int")',
    "float": '{x}.cast("double")',
    "sorted": "orderBy({x})",
    "any": "{F}.bool_or({x})",
    "all": "{F}.bool_and({x})",
}
IMPORTS = {
    "F": "from pyspark.sql import functions as F",
    "f": "from pyspark.sql import functions as f",
    "functions": "from pyspark.sql import functions",
    "T": "from pyspark.sql import types as T",
    "Window": "from pyspark.sql import Window",
    "Row": "from pyspark.sql import Row",
    "SparkSession": "from pyspark.sql import SparkSession",
    "StructField": "from pyspark.sql.types import StructField",
    "Decimal": "from decimal import Decimal",
    "pd": "import pandas as pd",
    "np": "import numpy as np",
}
CONSTANTS = {"true": "True", "false": "False", "null": "None", "nil": "None", "none": "None"}
# What a call gives back when it is not a DataFrame, and what to write instead.
_KEEP = "Leave it out here, or keep its value in a variable of its own."
_FIRST_ROWS = "Use `limit(n)`, which returns a DataFrame, or print the rows with `show(n)`."
_PRINTS = "Assign the DataFrame first, and call `{call}()` on a line of its own: it returns None."
ENDS_CHAIN = {
    "show": ("prints the table and returns None", _PRINTS),
    "display": ("prints the table and returns None", _PRINTS),
    "printSchema": ("prints the schema and returns None", _PRINTS),
    "explain": ("prints the plan and returns None", _PRINTS),
    "createOrReplaceTempView": ("names a view and returns None", _PRINTS),
    "createTempView": ("names a view and returns None", _PRINTS),
    "head": ("returns a single Row, or with a number a Python list of rows", _FIRST_ROWS),
    "first": ("returns a single Row", _FIRST_ROWS),
    "take": ("returns a Python list of rows", _FIRST_ROWS),
    "tail": ("returns a Python list of rows", _FIRST_ROWS),
    "collect": ("returns a Python list of rows", f"A list of rows has left Spark. {_KEEP}"),
    "count": ("returns a number", f"{_KEEP} For a table of counts, use `groupBy(...).count()`."),
    "toPandas": ("returns a pandas DataFrame", f"`toPandas()` leaves Spark. {_KEEP}"),
}
