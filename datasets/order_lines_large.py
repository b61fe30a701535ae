import random
from datetime import date, timedelta
from decimal import Decimal

rng = random.Random(809)
prices = {
    "kitchen.mug": "8.50",
    "kitchen.kettle": "26.40",
    "garden.hose": "46.00",
    "voucher": "20.00",
    "garden.gnome": "26.75",
}

rows = []
for order_id in sorted(rng.sample(range(1, 2051), 900)):
    # A guest, one of a few regulars, or anyone.
    customer_id = rng.choices([None, rng.randint(1, 20), rng.randint(1, 1100)], [1, 4, 5])[0]
    ordered_on = date(2025, 1, 1) + timedelta(days=order_id // 25 + rng.randrange(3))
    for line_no, code in enumerate(rng.choices(list(prices), k=rng.randint(1, 3)), start=1):
        quantity, price = rng.randint(1, 6), Decimal(prices[code])
        rows.append((order_id, line_no, customer_id, ordered_on, code, quantity, price))

result = spark.createDataFrame(
    rows,
    "order_id int, line_no int, customer_id int, ordered_on date, code string, "
    "quantity int, unit_price decimal(10,2)",
)
