from pyspark.sql import Window
from pyspark.sql import functions as F


def with_a_time(frame):
    return frame.filter(F.col("clicked_at").isNotNull())


by_visitor = Window.partitionBy("visitor").orderBy("clicked_at")

ranked = (
    clicks.transform(with_a_time)
    .repartition(4)
    .withColumn("page", F.lower("page"))
    .withColumn("nth", F.dense_rank().over(by_visitor))
    .localCheckpoint()
)
result = (
    ranked.repartitionByRange(4, "clicked_at")
    .select("clicked_at", "visitor", "page", "nth")
    .coalesce(2)
    .sortWithinPartitions("clicked_at")
)
