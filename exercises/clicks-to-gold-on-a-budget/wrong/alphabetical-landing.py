from pyspark.sql import Window
from pyspark.sql import functions as F


def to_silver(bronze):
    path = F.lower(F.trim(F.substring_index("page", "?", 1)))
    return (
        bronze.select("visitor", "click_id", "clicked_at", path.alias("path"))
        .filter(F.col("clicked_at").isNotNull() & (F.col("path") != ""))
        .filter(F.col("visitor") != "crawler")
        .repartition("visitor")
        .distinct()
    )


def to_visits(silver):
    in_order = Window.partitionBy("visitor").orderBy("clicked_at", "click_id")
    gap = F.col("clicked_at") - F.lag("clicked_at").over(in_order)
    is_new = gap > F.expr("INTERVAL 30 MINUTES")
    return (
        silver.withColumn("is_new", is_new)
        .withColumn("visit", F.count_if("is_new").over(in_order))
        .groupBy("visitor", "visit")
        .agg(
            F.min("path").alias("path"),
            F.count("*").alias("clicks"),
        )
    )


def to_gold(visits):
    return (
        visits.join(F.broadcast(pages), "path", "left")
        .groupBy(F.coalesce("section", F.lit("other")).alias("section"))
        .agg(
            F.count("*").alias("visits"),
            F.count_if(F.col("clicks") == 1).alias("bounces"),
            F.sum("clicks").alias("clicks"),
        )
    )


result = clicks.transform(to_silver).transform(to_visits).transform(to_gold)
