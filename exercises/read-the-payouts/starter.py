# Tell the reader what you know about the file.
result = spark.read.csv("payouts.csv")
