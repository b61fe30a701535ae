from pyspark.sql import Window
from pyspark.sql import functions as F

people = (
    clicks.withColumn("path", F.trim(F.split(F.lower("page"), "[?]")[0]))
    .dropna(subset=["visitor", "clicked_at", "path"])
    .where("visitor <> 'crawler' AND length(path) > 0")
)
trails = people.groupBy("visitor").agg(
    F.sort_array(F.collect_set(F.struct("clicked_at", "click_id", "path"))).alias("trail")
)
steps = trails.select(
    "visitor", F.size("trail").alias("length"), F.posexplode("trail").alias("place", "click")
).selectExpr("visitor", "length", "place", "click.path", "bigint(click.clicked_at) AS second")

along = Window.partitionBy("visitor").orderBy("place")
landings = (
    steps.withColumn("gap", F.col("second") - F.lag("second").over(along))
    .where("gap IS NULL OR gap > 1800")
    .withColumn("size", F.coalesce(F.lead("place").over(along), "length") - F.col("place"))
)
result = (
    landings.join(pages.hint("broadcast"), "path", "left")
    .fillna({"section": "other"})
    .groupBy("section")
    .agg(
        F.count("*").alias("visits"),
        F.sum((F.col("size") == 1).cast("int")).alias("bounces"),
        F.sum("size").alias("clicks"),
    )
)
