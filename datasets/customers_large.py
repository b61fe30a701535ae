import random

rng = random.Random(808)
colours = ["Red", "Grey", "Brown", "Black", "White", "Golden", "Spotted", "Little"]
animals = ["Fox", "Heron", "Hare", "Owl", "Otter", "Marten", "Badger", "Wren", "Seal", "Toad"]
regions = ["north", "south", "east", "west", "central", "islands", None]

# The ids have gaps, where accounts were closed.
rows = [
    (
        customer_id,
        f"{rng.choice(colours)} {rng.choice(animals)}",
        rng.choices(regions, weights=[35, 22, 15, 12, 7, 1, 8])[0],
        rng.randint(1, customer_id) if rng.random() < 0.4 else None,
    )
    for customer_id in sorted(rng.sample(range(1, 1101), 1000))
]

result = spark.createDataFrame(rows, "customer_id int, name string, region string, referred_by int")
