import random
from decimal import Decimal

rng = random.Random(202)
regions = ["north", "south", "east", "west", "central", "islands"]
statuses = ["shipped", "pending", "cancelled", "returned"]

rows = []
for order_id in range(1, 2001):
    cents = rng.randrange(100, 50_000)
    discount = Decimal(rng.randrange(cents // 4)) / 100 if rng.random() < 0.6 else None
    region = rng.choices(regions, weights=[40, 25, 15, 12, 7, 1])[0]
    status = rng.choices(statuses, weights=[70, 15, 10, 5])[0]
    rows.append((order_id, region, status, Decimal(cents) / 100, discount))

result = spark.createDataFrame(
    rows,
    "order_id int, region string, status string, amount decimal(10,2), discount decimal(10,2)",
)
