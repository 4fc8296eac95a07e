"""bee-json within a budget beside jq, which only counts the items."""

import json

from harness import Row


def order(number):
    customer = {"id": number % 9973, "name": f"Customer {number % 9973}", "country": ("DE", "FR", "US")[number % 3]}
    lines = [{"sku": f"SKU-{(number + line) % 5000}", "price": (number + line) % 900 / 4} for line in range(3)]
    status = "lost" if number == 12_345 else "sent"
    return json.dumps({"id": number, "status": status, "customer": customer, "lines": lines, "note": None})


def write_items(path, size, item):
    with open(path, "w") as file:
        written, number = file.write('{"items": ['), 0
        while written < size:
            written += file.write("," * bool(number) + item(number))
            number += 1
        file.write("]}")
    return number


def rows(bench):
    jq, path = bench.apt("jq", "jq"), bench.folder / "big.json"
    view, count = ["bee-json", path, "--as", "text", "--budget", "2048"], [jq, ".items | length", path]
    for name, megabytes, item, odd in (
        ("objects", 20, order, "/items/12345 (odd status)"),
        ("numbers", 5, lambda number: "null" if number == 54_321 else str(number * 7 % 100_000), "/items/54321 "),
        ("one string", 20, lambda _: json.dumps("line of text\n" * 1_430_000), "/items/0 "),
    ):
        items = write_items(path, megabytes * 10**6, item)
        shown = bench.output(view)
        assert int(bench.output(count)) == items
        assert odd in shown and (items == 1 or f"<{items} items at /items>" in shown)
        bee, peer = bench.race(view, count, runs=3)
        yield Row(f"bee-json, {megabytes} MB: {name}", bee, "jq length", peer, under_mb=80, leads=item is order)
