from pyspark.sql import functions as F


@F.udf("boolean")
def is_valid(tracking):
    # Apply the carrier's rule here.
    return True


result = parcels.select("parcel_id", is_valid("tracking").alias("is_valid"))
