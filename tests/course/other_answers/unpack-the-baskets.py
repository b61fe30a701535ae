from pyspark.sql import functions as F


def line(entry, index):
    written = F.substring_index(entry, "*", -1)
    quantity = F.when(~entry.contains("*"), 1).when(
        written.rlike("^-?[0-9]+$"), written.cast("int")
    )
    return F.struct(
        (index + 1).alias("line_no"),
        F.substring_index(entry, "*", 1).alias("item"),
        quantity.alias("quantity"),
    )


entries = F.regexp_extract_all("contents", F.lit("[^|]+"), 0)
result = baskets.select("basket_id", F.inline_outer(F.transform(entries, line)))
