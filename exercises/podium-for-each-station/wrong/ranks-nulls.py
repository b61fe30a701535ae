from pyspark.sql import Window
from pyspark.sql import functions as F

longest_first = Window.partitionBy("station_id").orderBy(F.desc("km"))

result = (
    rides.withColumn("place", F.rank().over(longest_first))
    .filter(F.col("place") <= 2)
    .select("station_id", "ride_id", "km", "place")
)
