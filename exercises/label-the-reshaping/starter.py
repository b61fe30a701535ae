from pyspark.sql import functions as F

measures = ["amount", "discount"]

long = orders.melt("region", measures, "measure", "money")
known = long.filter(F.col("money").isNotNull())
grid = known.groupBy("region").pivot("measure", measures).sum("money")
packed = grid.select(F.struct("region", "amount", "discount").alias("entry"))
document = packed.select(F.sort_array(F.collect_list("entry")).alias("regions"))
result = document.toJSON()
