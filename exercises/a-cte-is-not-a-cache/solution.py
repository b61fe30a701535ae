from pyspark.sql import Window
from pyspark.sql import functions as F

region = Window.partitionBy("region")

result = (
    orders.groupBy("region", "status")
    .agg(F.sum("amount").alias("total"))
    .withColumns(
        {
            "region_total": F.sum("total").over(region),
            "behind_top": F.max("total").over(region) - F.col("total"),
        }
    )
    .filter(F.col("status") != "cancelled")
)
