from pyspark.sql import Window
from pyspark.sql import functions as F

# Find the clicks that start a visit, number the visits, then summarise each one.
result = clicks
