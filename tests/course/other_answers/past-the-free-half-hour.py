result = rides.selectExpr("minutes - 30 AS extra_minutes", "rider", "ride_id").where(
    "extra_minutes >= 1"
)
