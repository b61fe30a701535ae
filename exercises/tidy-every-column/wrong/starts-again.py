from pyspark.sql import functions as F

NUMBERS = ("tinyint", "smallint", "int", "bigint", "float", "double", "decimal")

result = docks
for name, kind in docks.dtypes:
    if kind == "string":
        result = docks.withColumn(name, F.nullif(F.trim(name), F.lit("")))
    elif kind.startswith(NUMBERS):
        result = docks.withColumn(name, F.nullif(F.col(name), F.lit(-999)))
