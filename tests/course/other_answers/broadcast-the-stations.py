from pyspark.sql import functions as F

districts = stations.select(F.col("station_id").alias("id"), "district").hint("broadcast")
located = districts.join(rides, districts["id"] == rides["station_id"], "right")
result = located.groupBy("district").sum("minutes").toDF("district", "minutes")
