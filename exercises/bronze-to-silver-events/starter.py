from pyspark.sql import functions as F

bronze = spark.table("shop.bronze.events")

# Drop the test rows, split the names, fix quantity, and give each tag a row.
result = bronze
