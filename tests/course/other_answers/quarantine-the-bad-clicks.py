from pyspark.sql import functions as F

timed = clicks.dropna(subset="clicked_at")
has_path = F.coalesce(F.col("page").rlike("^ *[^ ?]"), F.lit(False))
result = (
    clicks.where("clicked_at IS NULL")
    .selectExpr("click_id", "'no_time' AS reason")
    .union(timed.where(~has_path).selectExpr("click_id", "'no_page'"))
    .union(timed.where(has_path).where("visitor = 'crawler'").selectExpr("click_id", "'robot'"))
)
