from pyspark.sql import functions as F

# Give each outage one row for each local day, then measure its overlap with that day.
result = outages
