from pyspark.sql import functions as F


def value_of(name):
    words = F.filter(F.split("line", " "), lambda word: word.startswith(name + "="))
    return F.get(words, 0).substr(len(name) + 2, 1000)


door, span = value_of("door"), value_of("open")
result = door_log.select(
    "line_id",
    F.when(F.length(door) > 0, F.upper(door)).alias("door"),
    F.when(span.rlike(r"^\d{1,5}s$"), F.translate(span, "s", "").cast("long"))
    .when(span.rlike(r"^\d{1,5}m$"), F.translate(span, "m", "").cast("long") * 60)
    .alias("open_seconds"),
)
