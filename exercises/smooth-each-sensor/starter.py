import pandas as pd
from pyspark.sql import functions as F


@F.pandas_udf("double")
def smooth(celsius: pd.Series) -> pd.Series:
    return celsius.ewm(alpha=0.5, adjust=False, ignore_na=True).mean()


result = fridges.select("sensor", "minute", smooth("celsius").alias("smooth"))
