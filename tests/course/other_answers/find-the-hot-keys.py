from pyspark.sql import functions as F

everything = clicks.agg(F.sum(F.lit(1)).alias("total"))
result = (
    clicks.groupBy("visitor")
    .count()
    .crossJoin(everything)
    .selectExpr("visitor", "count AS row_count", "count / total AS share")
    .where("share > 0.1")
    .sort("share", ascending=False)
)
