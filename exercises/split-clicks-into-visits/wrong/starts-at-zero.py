from pyspark.sql import Window
from pyspark.sql import functions as F

in_time_order = Window.partitionBy("visitor").orderBy("clicked_at")
seconds = F.unix_timestamp("clicked_at")
gap = seconds - F.lag(seconds).over(in_time_order)

result = (
    clicks.filter(F.col("visitor").isNotNull())
    .withColumn("starts", F.when(gap > 30 * 60, 1).otherwise(0))
    .withColumn("visit_no", F.sum("starts").over(in_time_order))
    .groupBy("visitor", "visit_no")
    .agg(F.min("clicked_at").alias("started_at"), F.count("*").alias("clicks"))
)
