from pyspark.sql import functions as F

paces = []
for ride in rides.collect():
    if ride.rider != "member":
        continue
    if ride.km is None or ride.km <= 0:
        continue
    pace = None if ride.minutes is None else ride.minutes / ride.km
    paces.append((ride.ride_id, pace))

result = spark.createDataFrame(paces, "ride_id int, pace double")
