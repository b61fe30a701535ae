from pyspark.sql import Window
from pyspark.sql import functions as F

# Give each ride its place at its station, and keep places 1 and 2.
result = rides.select("station_id", "ride_id", "km")
