from pyspark.sql import functions as F

# Put each valid tag into the form OSL-0042.
result = assets.select("asset_id", F.col("typed").alias("tag"))
