import random

rng = random.Random(404)
items = ["mug", "kettle", "hose", "tea towel", "voucher"]


def entry():
    if rng.random() < 0.1:
        return ""
    endings = ["", f"*{rng.randrange(1, 25)}", "*?"]
    return rng.choice(items) + rng.choices(endings, weights=[5, 4, 1])[0]


rows = [
    (basket_id, None if rng.random() < 0.05 else "|".join(entry() for _ in range(rng.randrange(5))))
    for basket_id in range(1, 1501)
]

result = spark.createDataFrame(rows, "basket_id int, contents string")
