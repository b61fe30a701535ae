shape = "parcel string, depot string, kg double, _corrupt_record string"
lines = spark.read.schema(shape).json("scans.json").cache()
result = lines.where("_corrupt_record IS NULL").groupBy("depot").count().toDF("depot", "scans")
