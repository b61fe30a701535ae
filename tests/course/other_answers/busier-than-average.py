from pyspark.sql import functions as F

bar = rides.agg(F.try_divide(F.sum("minutes"), F.count_distinct("station_id")).alias("bar"))
totals = rides.groupBy("station_id").sum("minutes").toDF("station_id", "total_minutes")
result = totals.crossJoin(bar).where("total_minutes > bar").drop("bar")
