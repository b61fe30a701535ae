from pyspark.sql import Window
from pyspark.sql import functions as F

week = Window.partitionBy("customer_id").orderBy(F.unix_date("ordered_on")).rangeBetween(-6, 0)
spend = F.sum(F.col("quantity") * F.col("unit_price")).over(week)

result = order_lines.select("order_id", "line_no", "customer_id", spend.alias("week_spend"))
