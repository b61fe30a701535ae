import random

rng = random.Random(603)
rows = []
for line_id in range(1, 1501):
    words = [
        rng.choice(["INFO", "WARN"]),
        "door=" + rng.choice(["a1", "B2", "dock-3", "c4", ""]),
        f"open={rng.randrange(600)}" + rng.choices(["s", "m", "ms", ""], weights=[6, 3, 1, 1])[0],
        rng.choice(["site=oslo", "site=lisbon", "backdoor=z9", "reopen=3s"]),
    ]
    rows.append((line_id, " ".join(rng.sample(words, rng.choice([2, 3, 4, 4, 4])))))

result = spark.createDataFrame(rows, "line_id int, line string")
