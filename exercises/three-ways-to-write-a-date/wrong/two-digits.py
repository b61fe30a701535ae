from pyspark.sql import functions as F

arrived_on = F.coalesce(
    F.try_to_date("arrived", "yyyy-MM-dd"),
    F.try_to_date("arrived", "dd/MM/yyyy"),
    F.try_to_date("arrived", "dd MMM yyyy"),
)

result = deliveries.select(
    "delivery_id",
    arrived_on.alias("arrived_on"),
    F.datediff(arrived_on, "sent_on").alias("days_taken"),
)
