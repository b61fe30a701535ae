from pyspark.sql import Window
from pyspark.sql import functions as F

week = Window.partitionBy("customer_id").orderBy("ordered_on").rowsBetween(-6, 0)

result = (
    order_lines.filter(F.col("customer_id").isNotNull())
    .withColumn("week_spend", F.sum(F.col("quantity") * F.col("unit_price")).over(week))
    .select("order_id", "line_no", "customer_id", "week_spend")
)
