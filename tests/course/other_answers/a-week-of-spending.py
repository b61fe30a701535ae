from pyspark.sql import Window
from pyspark.sql import functions as F

days = Window.partitionBy("customer_id").orderBy(F.datediff("ordered_on", F.lit("2000-01-01")))
cost = F.expr("quantity * unit_price")
until_today = F.sum(cost).over(days)
before_the_week = F.sum(cost).over(days.rangeBetween(Window.unboundedPreceding, -7))
spend = until_today - F.coalesce(before_the_week, F.lit(0))
result = order_lines.select("order_id", "line_no", "customer_id", spend.alias("week_spend")).dropna(
    subset="customer_id"
)
