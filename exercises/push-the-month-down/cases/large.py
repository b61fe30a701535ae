import random
from datetime import date, timedelta

rng = random.Random(1303)


def arrival():
    day = date(2024, 1, 1) + timedelta(days=rng.randrange(730))
    return day if rng.random() < 0.97 else None


rows = [(number, rng.choice(["Harbour", "Hilltop"]), arrival()) for number in range(1, 2001)]

result = spark.createDataFrame(rows, "delivery_id int, depot string, delivered_on date")
