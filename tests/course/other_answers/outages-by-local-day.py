from pyspark.sql import functions as F


def midnight(day):
    parts = F.year(day), F.month(day), F.day(day), F.lit(0), F.lit(0), F.lit(0)
    return F.make_timestamp(*parts, F.col("zone")).cast("long")


first = F.convert_timezone(F.lit("UTC"), "zone", "started_at").cast("date")
last = F.convert_timezone(F.lit("UTC"), "zone", F.expr("ended_at - INTERVAL 1 MINUTE")).cast("date")
day = F.col("local_day")
start = F.greatest(F.unix_seconds("started_at"), midnight(day))
end = F.least(F.unix_seconds("ended_at"), midnight(day + 1))
result = (
    outages.where("ended_at > started_at")
    .withColumn("n", F.explode(F.sequence(F.lit(0), F.datediff(last, first))))
    .withColumn("local_day", F.date_add(first, F.col("n")))
    .select("outage_id", day, ((end - start) / 60).alias("minutes"))
)
