from pyspark.sql import Window
from pyspark.sql import functions as F

same_customer = F.col("a.customer_id") == F.col("b.customer_id")
in_the_week = F.datediff("a.ordered_on", "b.ordered_on").between(0, 6)

result = (
    order_lines.alias("a")
    .join(order_lines.alias("b"), same_customer & in_the_week)
    .groupBy("a.order_id", "a.line_no", "a.customer_id")
    .agg(F.sum(F.col("b.quantity") * F.col("b.unit_price")).alias("week_spend"))
)
