import random
from datetime import UTC, datetime, timedelta

rng = random.Random(1010)
rows = []
for number in range(50):
    visitor = f"visitor-{number}" if number else None
    clicked_at = datetime(2025, 3, 1, tzinfo=UTC)
    for _ in range(30):
        gaps = [0, rng.randrange(1, 600), rng.randrange(1795, 1806), rng.randrange(1800, 90_000)]
        clicked_at += timedelta(seconds=rng.choices(gaps, weights=[1, 12, 3, 4])[0])
        rows.append((visitor, clicked_at, rng.choice(["home", "mugs", "kettles", "basket"])))

result = spark.createDataFrame(rows, "visitor string, clicked_at timestamp, page string")
