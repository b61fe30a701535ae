import random
from datetime import date
from decimal import Decimal

rng = random.Random(901)
rows = [
    (
        date(2025, 3, rng.randint(1, 31)),
        rng.choice(["acorn", "birch", "cedar", None]),
        Decimal(rng.choice(["8.50", "17.00", "20.00", "26.40", "46.00", "-8.50"])),
    )
    for _ in range(1500)
]

result = spark.createDataFrame(rows, "paid_on date, card string, amount decimal(10,2)")
