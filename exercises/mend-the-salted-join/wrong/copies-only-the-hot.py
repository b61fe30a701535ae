from pyspark.sql import functions as F

salts = F.coalesce("salts", F.lit(1))

salted_clicks = clicks.join(F.broadcast(hot_keys), "visitor", "left").select(
    "click_id", "visitor", (F.col("click_id") % salts).alias("salt")
)
copied_visitors = visitors.join(F.broadcast(hot_keys), "visitor", "left").select(
    "visitor", "segment", F.explode(F.sequence(F.lit(0), F.col("salts") - 1)).alias("salt")
)
matched = salted_clicks.join(copied_visitors, ["visitor", "salt"], "left")
result = matched.select("click_id", "salt", "segment")
