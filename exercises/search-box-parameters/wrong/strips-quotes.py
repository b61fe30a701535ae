text = search.first()["text"].replace("'", "")

result = spark.sql(f"SELECT station_id, name FROM stations WHERE name ILIKE '%{text}%'")
