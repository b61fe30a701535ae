from pyspark.sql import functions as F

# One row for each district, in at most three shuffles.
result = rides.join(stations, "station_id")
