import random

rng = random.Random(514)
rows = []
for line_id in range(1, 1501):
    places = rng.choice([0, 2, 2, 3, 4])
    price = f"{rng.uniform(0, 300):.{places}f}"
    rows.append(
        (
            line_id,
            rng.choices([price, "tbc", None], weights=[94, 4, 2])[0],
            rng.randrange(-5, 60),
            rng.choice([0, 1, 6, 12, 24, 50]),
            rng.choice([None, None, 0, 5, 10, 15, 30, 55]),
        )
    )

result = spark.createDataFrame(
    rows, "line_id int, pack_price string, packs int, pack_size int, percent_off int"
)
