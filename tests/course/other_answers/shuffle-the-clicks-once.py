from pyspark.sql import functions as F

ids = F.sort_array(F.collect_set("click_id")).alias("ids")
result = (
    clicks.where("visitor IS NOT NULL AND visitor <> 'crawler'")
    .groupBy("visitor")
    .agg(ids)
    .select("visitor", F.posexplode("ids").alias("place", "click_id"))
    .selectExpr("visitor", "click_id", "place + 1 AS nth")
)
