from pyspark.sql import functions as F

DOOR = r"(?:^| )door=([^ ]+)"
OPEN = r"(?:^| )open=([0-9]{1,5})([sm])(?: |$)"

door = F.nullif(F.regexp_extract("line", DOOR, 1), F.lit(""))
number = F.regexp_extract("line", OPEN, 1).try_cast("int")
unit = F.regexp_extract("line", OPEN, 2)

result = door_log.select(
    "line_id",
    F.upper(door).alias("door"),
    (number * F.when(unit == "m", 60).otherwise(1)).alias("open_seconds"),
)
