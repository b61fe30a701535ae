from pyspark.sql import functions as F

for name, kind in docks.dtypes:
    if kind == "string":
        tidy = F.trim(F.nullif(F.col(name), F.lit("")))
        result = docks.withColumn(name, tidy)
    elif kind in ("int", "double", "decimal"):
        tidy = F.nullif(F.col(name), F.lit(-999))
        result = docks.withColumn(name, tidy)
