from pyspark.sql import Window
from pyspark.sql import functions as F

in_order = Window.partitionBy("visitor").orderBy("click_id")

result = (
    clicks.filter(F.col("visitor") != "crawler")
    .select("visitor", "click_id")
    .withColumn("nth", F.row_number().over(in_order))
)
