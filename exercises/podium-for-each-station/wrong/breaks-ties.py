from pyspark.sql import Window
from pyspark.sql import functions as F

longest_first = Window.partitionBy("station_id").orderBy(F.desc("km"), "ride_id")

result = (
    rides.filter(F.col("km").isNotNull())
    .withColumn("place", F.row_number().over(longest_first))
    .filter(F.col("place") <= 2)
    .select("station_id", "ride_id", "km", "place")
)
