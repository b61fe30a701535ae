import random

rng = random.Random(15)

rows = []
for parcel_id in range(1, 2001):
    digits = "".join(rng.choices("0123456789", k=rng.randrange(5, 13)))
    tracking = rng.choices([digits, digits + "X", None], weights=[18, 1, 1])[0]
    rows.append((parcel_id, tracking))

result = spark.createDataFrame(rows, "parcel_id int, tracking string")
