from pyspark.sql import Window
from pyspark.sql import functions as F

by_time = Window.partitionBy("visitor").orderBy(F.col("clicked_at").cast("long"))
# A click opens a visit if the half hour before it is empty.
opens = F.count("*").over(by_time.rangeBetween(-1800, -1)) == 0
visits = (
    clicks.dropna(subset="visitor")
    .withColumn("opened", F.when(opens, F.col("clicked_at")))
    .withColumn("started_at", F.max("opened").over(by_time))
    .groupBy("visitor", "started_at")
    .agg(F.count("*").alias("clicks"))
)
in_turn = Window.partitionBy("visitor").orderBy("started_at")
result = visits.withColumn("visit_no", F.row_number().over(in_turn))
