from pyspark.sql import functions as F

arrived_on = F.coalesce(
    F.try_to_date("arrived", "yyyy-MM-dd"),
    F.try_to_date("arrived", "d/M/yyyy"),
    F.try_to_date("arrived", "d MMM yyyy"),
)

result = deliveries.select(
    "delivery_id",
    arrived_on.alias("arrived_on"),
    F.datediff("sent_on", arrived_on).alias("days_taken"),
)
