from pyspark.sql import Window
from pyspark.sql import functions as F

so_far = Window.partitionBy("sensor").orderBy("minute")
smooth = F.aggregate(
    "seen", F.lit(None).cast("double"), lambda last, new: F.coalesce((last + new) / 2, new)
)
result = fridges.withColumn("seen", F.collect_list("celsius").over(so_far)).select(
    "sensor", "minute", smooth.alias("smooth")
)
