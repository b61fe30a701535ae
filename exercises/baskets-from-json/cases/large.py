import json
import random

rng = random.Random(1104)


def item():
    qty = rng.randrange(1, 6)
    quantity = rng.choices([{"qty": qty}, {"qty": str(qty)}, {}], weights=[70, 15, 15])[0]
    return {**quantity, "cents": rng.randrange(50, 9000)}


def payload():
    parts = {
        "customer": {"city": rng.choice(["Eastport", "Millbrook", "Northgate"])},
        "items": [item() for _ in range(rng.randrange(5))],
        "extras": rng.choice([{"coupon": "SPRING"}, {"wrap": "yes"}, {}]),
    }
    text = json.dumps({key: part for key, part in parts.items() if rng.random() < 0.9})
    return text[: rng.randrange(1, len(text))] if rng.random() < 0.05 else text


rows = [(checkout_id, payload()) for checkout_id in range(1, 1501)]

result = spark.createDataFrame(rows, "checkout_id int, payload string")
