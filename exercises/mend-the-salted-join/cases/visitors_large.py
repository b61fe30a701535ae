rows = [(f"v{number:02}", "new" if number % 3 else "regular") for number in range(5, 80)]

result = spark.createDataFrame([("crawler", "robot"), *rows], "visitor string, segment string")
