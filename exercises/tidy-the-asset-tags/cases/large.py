import random

rng = random.Random(601)
rows = []
for asset_id in range(1, 1501):
    letters = rng.choice(["OSL", "osl", "Lis", "LIS", "chi", "oslo", "ch"])
    separator = rng.choice(["-", "-", "_", " ", "", "--", "/"])
    digits = rng.randrange(10 ** rng.randrange(1, 6))
    typed = " " * rng.randrange(3) + f"{letters}{separator}{digits}" + " " * rng.randrange(3)
    rows.append((asset_id, typed if rng.random() < 0.97 else None))

result = spark.createDataFrame(rows, "asset_id int, typed string")
