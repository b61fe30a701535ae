from pyspark.sql import functions as F

zone = F.col("zone")
start = F.from_utc_timestamp("started_at", zone)
end = F.from_utc_timestamp("ended_at", zone)

day_start = F.to_timestamp("local_day")
day_end = F.to_timestamp(F.date_add("local_day", 1))
minutes = F.timestamp_diff("MINUTE", F.greatest(start, day_start), F.least(end, day_end))

result = (
    outages.withColumn("local_day", F.explode(F.sequence(F.to_date(start), F.to_date(end))))
    .select("outage_id", "local_day", minutes.alias("minutes"))
    .filter(F.col("minutes") > 0)
)
