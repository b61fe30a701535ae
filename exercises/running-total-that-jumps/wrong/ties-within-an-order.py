from pyspark.sql import Window
from pyspark.sql import functions as F

so_far = Window.partitionBy("code").orderBy("ordered_on", "order_id")

result = order_lines.select(
    "order_id", "line_no", "code", "quantity", F.sum("quantity").over(so_far).alias("units_so_far")
)
