text = search.first()["text"]

result = spark.sql(
    "SELECT station_id, name FROM stations WHERE contains(name, :text)", args={"text": text}
)
