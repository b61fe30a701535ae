text = search.first()["text"]

result = spark.sql(f"SELECT station_id, name FROM stations WHERE name ILIKE '%{text}%'")
