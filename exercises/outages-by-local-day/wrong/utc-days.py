from pyspark.sql import functions as F

zone = "UTC"
first_day = F.to_date(F.from_utc_timestamp("started_at", zone))
last_day = F.to_date(F.from_utc_timestamp("ended_at", zone))

day_start = F.to_utc_timestamp("local_day", zone)
day_end = F.to_utc_timestamp(F.date_add("local_day", 1), zone)
minutes = F.timestamp_diff(
    "MINUTE", F.greatest("started_at", day_start), F.least("ended_at", day_end)
)

result = (
    outages.withColumn("local_day", F.explode(F.sequence(first_day, last_day)))
    .select("outage_id", "local_day", minutes.alias("minutes"))
    .filter(F.col("minutes") > 0)
)
