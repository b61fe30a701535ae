text = search.first()["text"]

result = spark.sql(
    "SELECT station_id, name FROM stations WHERE contains(lower(name), lower(:text))",
    args={"text": text},
)
