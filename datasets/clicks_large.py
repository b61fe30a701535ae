import random
from datetime import UTC, datetime, timedelta

rng = random.Random(1416)
people = [f"v{number:02}" for number in range(1, 61)]
paths = ["/home", "/mugs", "/kettles", "/cart", "/help", "/sale"]
moment = datetime(2025, 3, 3, 20, tzinfo=UTC)

rows = []
for click_id in range(1, 1901):
    moment += timedelta(seconds=rng.randrange(1, 30))
    visitor = rng.choices(["crawler", None, rng.choice(people)], weights=[50, 15, 35])[0]
    path = rng.choices(paths, weights=[45, 20, 15, 10, 6, 4])[0]
    spellings = [path, path.upper(), f" {path} ", f"{path}?ref=mail", "", None]
    page = rng.choices(spellings, weights=[78, 5, 5, 10, 1, 1])[0]
    clicked_at = moment if rng.random() < 0.98 else None
    timings = [str(rng.randrange(20, 2500)), "n/a", "-1", None]
    load_ms = rng.choices(timings, weights=[90, 4, 3, 3])[0]
    rows.append((click_id, visitor, page, clicked_at, load_ms))
rows += rng.sample(rows, 100)

result = spark.createDataFrame(
    rows, "click_id int, visitor string, page string, clicked_at timestamp, load_ms string"
)
