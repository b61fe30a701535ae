from pyspark.sql import functions as F
from pyspark.sql.types import NumericType, StringType


def tidied(field):
    column = docks[field.name]
    if isinstance(field.dataType, StringType):
        bare = F.regexp_replace(column, "^ +| +$", "")
        return F.when(F.length(bare) > 0, bare)
    if isinstance(field.dataType, NumericType):
        return F.when(column != -999, column)
    return column


result = docks.select([tidied(field).alias(field.name) for field in docks.schema])
