from pyspark.sql import functions as F

valid = F.regexp_substr("typed", F.lit(r"(?i)^ *[a-z]{3}[ _-]?\d\d?\d?\d? *$"))
compact = F.translate(valid, "-_ ", "")
tag = F.format_string("%s-%04d", F.upper(compact.substr(1, 3)), compact.substr(4, 4).cast("int"))
result = assets.withColumn("tag", F.when(valid.isNotNull(), tag)).drop("typed")
