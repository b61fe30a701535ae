import pandas as pd


def smooth_one_sensor(rows: pd.DataFrame) -> pd.DataFrame:
    rows["smooth"] = rows["celsius"].ewm(alpha=0.5, adjust=False, ignore_na=True).mean()
    return rows[["sensor", "minute", "smooth"]]


result = fridges.groupBy("sensor").applyInPandas(
    smooth_one_sensor, "sensor string, minute int, smooth double"
)
