"""A shop's log: two dozen kinds of line, with times, ids, addresses, paths and a few errors."""

import random
import re
import uuid

_KINDS = (
    (400, "INFO  [http-{small}] shop.web - {verb} {path} 200 {ms}ms request={uuid} from {address}"),
    (30, "INFO  [http-{small}] shop.web - {verb} {path} 404 {ms}ms request={uuid} from {address}"),
    (120, "DEBUG [http-{small}] shop.db - select from {table} where id = {number} took {ms}ms rows={small}"),
    (40, "DEBUG [http-{small}] shop.db - update {table} committed, transaction {hex}"),
    (100, "DEBUG [http-{small}] shop.cache - hit {table}:{number} ttl={ms}s"),
    (30, "DEBUG [http-{small}] shop.cache - miss {table}:{number}"),
    (30, "INFO  [http-{small}] shop.auth - {user} signed in from {address} session={hex}"),
    (10, "INFO  [http-{small}] shop.auth - token of {user} refreshed, valid for {number}s"),
    (30, "INFO  [worker-{small}] shop.orders - order {uuid} placed by {user}, {small} items, {ms}.{small} EUR"),
    (20, "INFO  [worker-{small}] shop.orders - order {uuid} shipped"),
    (20, "INFO  [worker-{small}] shop.payments - charge ch_{hex} captured in {ms}ms"),
    (20, "INFO  [worker-{small}] shop.mail - receipt sent to {user}@example.com id=<{hex}@shop>"),
    (20, "INFO  [worker-{small}] shop.files - stored /var/lib/shop/{table}/{hex}.png, {number} bytes"),
    (20, "DEBUG [worker-{small}] shop.queue - took job {uuid}, {ms} waiting"),
    (20, "DEBUG [worker-{small}] shop.queue - job {uuid} done in {ms}ms"),
    (10, "INFO  [timer] shop.health - heap {ms} MB, {small} connections, load 0.{ms}"),
    (5, "INFO  [timer] shop.search - indexed {number} {table} in {ms}ms"),
    (5, "DEBUG [timer] shop.db - pool has {small} idle connections"),
    (4, "WARN  [http-{small}] shop.db - slow query on {table}: {number}ms"),
    (3, "WARN  [http-{small}] shop.auth - wrong password for {user} from {address}"),
    (2, "WARN  [worker-{small}] shop.mail - delivery failed, attempt {small}, message {hex}"),
    (1, "ERROR [worker-{small}] shop.payments - charge ch_{hex} timed out after {number}ms"),
    (0.1, "ERROR [http-{small}] shop.db - deadlock on {table}, transaction {hex} rolled back"),
)
_TABLES = ("orders", "carts", "users", "products", "reviews", "invoices")
_USERS = ("admin", "guest", "billing", "support", "warehouse", "marketing", "robot", "auditor")


def service_lines(seed=1):
    """Without end."""
    draw = random.Random(seed)

    def number():
        return int(10 ** draw.uniform(0, 6))

    values = {
        "small": lambda: draw.randrange(1, 33),
        "ms": lambda: int(10 ** draw.uniform(0, 3.3)),
        "number": number,
        "hex": lambda: f"{draw.getrandbits(64):016x}",
        "uuid": lambda: uuid.UUID(int=draw.getrandbits(128), version=4),
        "address": lambda: "10.{}.{}.{}".format(*draw.randbytes(3)),
        "verb": lambda: draw.choice(("GET", "GET", "GET", "POST", "PUT")),
        "table": lambda: draw.choice(_TABLES),
        "user": lambda: draw.choice(_USERS),
        "path": lambda: f"/api/v2/{draw.choice(_TABLES)}{draw.choice(('', f'/{number()}', f'?page={number()}'))}",
    }
    weights, kinds = zip(*_KINDS, strict=True)
    ms = 0
    while True:
        for kind in draw.choices(kinds, weights, k=1000):
            ms += draw.randrange(20)
            time = f"2026-03-04T{ms // 3600000 % 24:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}Z"
            yield f"{time} {re.sub(r'{(.*?)}', lambda name: str(values[name[1]]()), kind)}\n"


def write_service_log(path, megabytes, ending):
    with path.open("w") as log:
        room = megabytes * 10**6
        for line in service_lines():
            if (room := room - log.write(line)) <= 0:
                break
        log.write(ending)
