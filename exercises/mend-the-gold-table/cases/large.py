import random

rng = random.Random(1603)
people = [None, *(f"v{number:03}" for number in range(400))]
paths = ["/home", "/mugs", "/kettles", "/cart", "/help", "/sale", "/jobs"]
rows = [
    (click_id, rng.choice(people), rng.choices(paths, weights=[45, 20, 15, 10, 5, 4, 1])[0])
    for click_id in range(1, 2001)
]

result = spark.createDataFrame(rows, "click_id int, visitor string, path string")
