import random
from datetime import UTC, datetime, timedelta

rng = random.Random(604)
zones = ["Europe/Oslo", "Europe/Lisbon", "America/Chicago", "Asia/Kolkata", "Australia/Sydney"]
new_year = datetime(2025, 1, 1, tzinfo=UTC)

rows = []
for outage_id in range(1, 1001):
    started_at = new_year + timedelta(minutes=15 * rng.randrange(365 * 96))
    ended_at = started_at + timedelta(minutes=rng.randrange(rng.choice([60, 600, 4000])))
    rows.append(
        (outage_id, rng.choice(zones), started_at, ended_at if rng.random() < 0.97 else None)
    )

result = spark.createDataFrame(
    rows, "outage_id int, zone string, started_at timestamp, ended_at timestamp"
)
