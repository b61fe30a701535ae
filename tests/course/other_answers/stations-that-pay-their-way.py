from pyspark.sql import functions as F

paying = stations.join(rides.where("rider = 'casual'"), "station_id")
takings = F.count("*") * 100 + F.sum("minutes") * 20
result = paying.groupBy("name", "station_id").agg(takings.alias("takings")).where("takings > 999")
