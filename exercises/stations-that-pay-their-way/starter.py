from pyspark.sql import functions as F

# Price the casual rides, then total them by station.
result = rides
