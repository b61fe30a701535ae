from pyspark.sql import functions as F

cleaned = (
    readings.replace(-999.0, None, "celsius")
    .fillna({"status": "unchecked"})
    .selectExpr("sensor", "status", "nanvl(celsius, NULL) AS celsius")
)
usual = cleaned.groupBy("sensor").agg(F.avg("celsius").alias("usual"))

result = (
    cleaned.join(usual, "sensor")
    .withColumn("celsius", F.coalesce("celsius", "usual"))
    .dropna(subset=["celsius"])
    .selectExpr("count_if(status = 'unchecked') AS unchecked", "avg(celsius) AS celsius")
)
