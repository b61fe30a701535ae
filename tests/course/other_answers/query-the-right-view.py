targets.where("year = 2025").createOrReplaceGlobalTempView("goals")
earned = spark.sql(
    "SELECT region, sum(amount - nvl(discount, 0)) AS earned FROM orders WHERE status = ? GROUP BY 1",
    args=["shipped"],
)
result = spark.table("global_temp.goals").join(earned, "region", "left").drop("year").fillna(0)
