import re

from pyspark.sql import functions as F


def field(line, name):
    for word in (line or "").split(" "):
        if word.startswith(name + "="):
            return word.removeprefix(name + "=")
    return ""


@F.udf("string")
def door_of(line):
    return field(line, "door").upper() or None


@F.udf("int")
def seconds_of(line):
    match = re.fullmatch(r"([0-9]{1,5})([sm])", field(line, "open"))
    if match is None:
        return None
    return int(match[1]) * (60 if match[2] == "m" else 1)


result = door_log.select(
    "line_id", door_of("line").alias("door"), seconds_of("line").alias("open_seconds")
)
