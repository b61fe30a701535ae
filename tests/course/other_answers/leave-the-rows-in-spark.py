result = spark.sql(
    "SELECT ride_id, minutes / km AS pace FROM rides WHERE km > 0 AND rider = 'member'"
)
