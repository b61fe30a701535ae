import random

rng = random.Random(1304)
rows = [
    (shop, f"item-{number}", rng.randrange(200))
    for shop in ["007", "042", "115"]
    for number in range(500)
]

result = spark.createDataFrame(rows, "shop string, item string, on_hand int")
