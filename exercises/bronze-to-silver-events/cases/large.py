import random

rng = random.Random(4)
names = ["Red Fox", "Barn Owl", "Grey Heron", "Pine Marten", "Badger", "Otter", None]
known_tags = ["sale", "gift", "mobile", "email", "new user"]

rows = []
for event_id in range(1, 2001):
    quantity = str(rng.randrange(1, 30)) if rng.random() < 0.9 else rng.choice(["n/a", "", None])
    tags = "|".join(rng.sample(known_tags, rng.randrange(4))) or None
    action = rng.choice(["view", "cart", "purchase"])
    is_test = rng.choices([False, None, True], weights=[6, 3, 1])[0]
    rows.append((event_id, rng.choice(names), action, quantity, tags, is_test))

result = spark.createDataFrame(
    rows, "id int, full_name string, action string, quantity string, tags string, is_test boolean"
)
