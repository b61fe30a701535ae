from pyspark.sql import functions as F

result = stations.join(search, F.upper("name").contains(F.upper("text")), "semi").drop("district")
