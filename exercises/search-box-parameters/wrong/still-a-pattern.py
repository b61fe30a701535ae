text = search.first()["text"]

result = spark.sql(
    "SELECT station_id, name FROM stations WHERE name ILIKE :pattern",
    args={"pattern": f"%{text}%"},
)
