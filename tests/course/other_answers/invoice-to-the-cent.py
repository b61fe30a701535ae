from pyspark.sql import functions as F

gross = F.expr("try_cast(pack_price AS DECIMAL(12, 4)) * packs")
rebate = F.expr("nvl(percent_off, 0) * 0.01")
lines = invoice_lines.withColumns(
    {"items": F.expr("1L * packs * pack_size"), "total": F.round(gross - gross * rebate, 2)}
)
each = F.when(F.col("items") != 0, F.round(F.col("total") / F.col("items"), 2))
result = lines.select(
    "line_id",
    "items",
    F.col("total").cast("decimal(14,2)"),
    each.cast("decimal(14,2)").alias("item_price"),
)
