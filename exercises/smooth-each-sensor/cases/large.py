import random

rng = random.Random(1504)
rows = [
    (f"fridge-{number}", minute, rng.randrange(-20, 90) / 10 if rng.random() < 0.9 else None)
    for number in range(8)
    for minute in rng.sample(range(480), 150)
]

result = spark.createDataFrame(rows, "sensor string, minute int, celsius double")
