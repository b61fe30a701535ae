from pyspark.sql import functions as F


@F.udf("boolean")
def is_valid(tracking):
    if tracking is None or not set(tracking) <= set("0123456789"):
        return False
    total = sum(place * int(digit) for place, digit in enumerate(reversed(tracking), start=1))
    return total % 10 == 0


result = parcels.select("parcel_id", is_valid("tracking").alias("is_valid"))
