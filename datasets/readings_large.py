import random
from datetime import UTC, datetime, timedelta

rng = random.Random(505)
new_year = datetime(2025, 1, 1, tzinfo=UTC)
sensors = [f"{letter}{number}" for letter in "ABCD" for number in range(1, 10)]

rows = []
for reading_id in range(1, 2001):
    site = rng.choices(["oslo", "lisbon", "chicago", None], weights=[45, 30, 20, 5])[0]
    taken_at = new_year + timedelta(minutes=rng.randrange(365 * 24 * 60))
    measured = round(rng.gauss(5, 2.5), 1)
    celsius = rng.choices([measured, None, float("nan"), -999.0], weights=[88, 6, 3, 3])[0]
    status = rng.choices(["ok", "fault", "test", None], weights=[65, 8, 4, 23])[0]
    battery = rng.choices([str(rng.randrange(101)), "87.5", "low", None], weights=[85, 3, 6, 6])[0]
    rows.append((reading_id, site, rng.choice(sensors), taken_at, celsius, status, battery))

result = spark.createDataFrame(
    rows,
    "reading_id int, site string, sensor string, taken_at timestamp, celsius double, "
    "status string, battery string",
)
