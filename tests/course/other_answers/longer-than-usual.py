from pyspark.sql import Window
from pyspark.sql import functions as F

result = (
    rides.join(stations.hint("broadcast"), "station_id")
    .withColumn("usual_minutes", F.avg("minutes").over(Window.partitionBy("district")))
    .where("minutes > usual_minutes")
    .select("ride_id", "district", "minutes", "usual_minutes")
)
