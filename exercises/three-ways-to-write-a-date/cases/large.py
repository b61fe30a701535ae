import random
from datetime import date, timedelta

rng = random.Random(602)
rows = []
for delivery_id in range(1, 1501):
    sent_on = date(2024, 1, 1) + timedelta(days=rng.randrange(700))
    day = sent_on + timedelta(days=rng.randrange(15))
    forms = [
        day.isoformat(),
        f"{day:%d/%m/%Y}",
        f"{day.day}/{day.month}/{day.year}",
        f"{day.day} {day:%b %Y}",
        "lost",
        None,
    ]
    rows.append((delivery_id, sent_on, rng.choices(forms, weights=[30, 20, 20, 24, 3, 3])[0]))

result = spark.createDataFrame(rows, "delivery_id int, sent_on date, arrived string")
