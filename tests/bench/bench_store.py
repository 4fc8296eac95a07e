"""A preview over a large store beside one over a small store, on both back ends, and beside a BM25 library."""

import json
import random
import shutil
import subprocess
import sys
from itertools import accumulate, product

from harness import BUILD, CHECKOUT, MissingPeer, Row

sys.path.append(str(CHECKOUT / "tests"))
from stores import running_mongod

SMALL, LARGE = 100, 10_000
RUNS = 5
# By falling frequency.
WORDS = ["".join(letters) + "k" for letters in product("bdgklmnprt", "aou", "bdgklmnprt", "aou", "bdgmp")]
QUERIES = {
    "typical query": " ".join(WORDS[rank] for rank in (30, 200, 900)),
    "every memory matches": f"catalog {WORDS[0]} {WORDS[200]}",
}
PEER_INDEX = """
import bm25s, json
items = [item for item in map(json.loads, open("items.jsonl")) if item["kind"] == "memory"]
index = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
index.index([item["text"].split() for item in items], show_progress=False)
index.save("bm25s", corpus=items)
"""
PEER_QUERY = """
import bm25s, sys
index = bm25s.BM25.load("bm25s", load_corpus=True, mmap=True)
for item in index.retrieve([sys.argv[1].split()], k=30, show_progress=False)[0][0]:
    print(item["id"], item["text"])
"""


def items(number):
    """A tenth are rules, all but five with a glob of their own. Words follow Zipf's law."""
    chance = random.Random(6)
    weights = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
    for index in range(number):
        text = " ".join(["catalog", *chance.choices(WORDS, cum_weights=weights, k=chance.randint(10, 50))])
        item = {"type": "item", "id": f"i{index}", "kind": "memory" if index % 10 else "rule", "text": text}
        yield item | ({"globs": [f"src/module{index}/**/*.cs"]} if index % 10 == 0 and index >= 50 else {})


def mongod_program():
    home = BUILD / "peers" / "mongodb"
    if not shutil.which("mongod") and not (home / "bin" / "mongod").exists():
        try:
            words = ["micromamba", "create", "-y", "-q", "-p", home, "-c", "conda-forge", "mongodb"]
            subprocess.run(words, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise MissingPeer("mongod is not on PATH, and micromamba could not install it") from error
    return shutil.which("mongod") or home / "bin" / "mongod"


def fill(bench, backend, number):
    """The root of a new project with this many items."""
    root = f"{backend}-{number}"
    # A .git of its own keeps it from the checkout's .bee and remote.
    bench.output(["git", "init", "--quiet", root])
    (bench.folder / "items.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items(number)))
    bench.output(["bee-store", "init", "--root", root, "--backend", backend])
    bench.output(["bee-store", "import", "--root", root, "--backend", backend, "--partial", "items.jsonl"])
    return root


def preview(root, query, *flags):
    backend = root.partition("-")[0]
    return ["bee-budget", query, "--root", root, "--backend", backend, *flags, "--path", "src/module70/Product.cs"]


def growth(bench, small, large, number):
    requests = {name: [query] for name, query in QUERIES.items()}
    for name, request in (requests | {"--by-item": [QUERIES["typical query"], "--by-item"]}).items():
        many, few = bench.race(preview(large, *request), preview(small, *request), runs=RUNS)
        job = f"preview of {number:,} items on {large.partition('-')[0]}, {name}"
        yield Row(job, many, f"the same of {SMALL:,}", few, at_most=3)


def beside_bm25s(bench, root, number):
    python, query = bench.pip("bm25s") / "python", QUERIES["typical query"]
    bench.output([python, "-c", PEER_INDEX], (0,))
    theirs = [line.split()[0] for line in bench.output([python, "-c", PEER_QUERY, query], (0,)).splitlines()]
    lines = map(json.loads, bench.output(preview(root, query, "--by-item")).splitlines())
    ours = [line["id"] for line in lines if line.get("kind") == "memory" and line["selected"]]
    if not ours or not set(ours[:10]) <= set(theirs):
        raise RuntimeError(f"Bee ranks {ours[:10]} first, and bm25s {theirs}")
    bee, peer = bench.race(preview(root, query), [python, "-c", PEER_QUERY, query], runs=RUNS)
    return Row(f"rank the memories among {number:,} items", bee, "bm25s, saved index", peer, at_most=1)


def rows(bench):
    few, many = SMALL, LARGE
    small, local = fill(bench, "sqlite", few), fill(bench, "sqlite", many)
    yield from growth(bench, small, local, many)
    yield beside_bm25s(bench, local, many)
    with running_mongod(mongod_program()) as port:
        bench.env["BEE_MONGODB_URI"] = f"mongodb://127.0.0.1:{port}"
        small, shared = fill(bench, "mongodb", few), fill(bench, "mongodb", many)
        for query in QUERIES.values():
            if bench.output(preview(shared, query, "--by-item")) != bench.output(preview(local, query, "--by-item")):
                raise RuntimeError(f"the back ends select differently for {query!r}")
        yield from growth(bench, small, shared, many)
