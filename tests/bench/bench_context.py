"""bee-estimate beside `wc -m`, and pages for bee-audit."""

import json
import random

from harness import CHECKOUT, Row

_OTHER_SCRIPTS = "Größe und Preis stehen im Warenkorb. Цена указана в копейках. 价格以分为单位，运费另计。🐝\n"


def write_mixed_text(path, size):
    """Code, with a line in other scripts after every few lines."""
    code = "".join(file.read_text() for file in sorted((CHECKOUT / "examples" / "shop").rglob("*.py")))
    piece = (code + _OTHER_SCRIPTS * 4).encode()
    with path.open("wb") as file:
        for _ in range(size // len(piece)):
            file.write(piece)
    return _OTHER_SCRIPTS.count("🐝") * 4 * (size // len(piece))


def rows(bench):
    megabytes = 200
    pairs = write_mixed_text(bench.folder / "mixed.txt", megabytes * 10**6)
    ours, theirs = ["bee-estimate", "mixed.txt"], ["env", "LC_ALL=C.UTF-8", "wc", "-m", "mixed.txt"]
    measured = json.loads(bench.output(ours).splitlines()[-1])["utf16Units"]
    assert measured == int(bench.output(theirs).split()[0]) + pairs
    for flags, goal in (([], 1.0), (["--tokenizer", "approx"], None)):
        bee, peer = bench.race(ours + flags, theirs)
        yield Row(" ".join(["bee-estimate", *flags]) + f", {megabytes} MB of mixed text", bee, "wc -m", peer, goal)
    (bench.folder / "mixed.txt").unlink()


def write_pages(folder, count, rules):
    """Pages of ten paragraphs, whose words are as unevenly common as a language's. Every tenth repeats a rule."""
    chance = random.Random(2)
    folder.mkdir()
    for number in range(count):
        paragraphs = [paragraph(chance) for _ in range(10)]
        paragraphs += [rules[number // 10 % len(rules)]] * (number % 10 == 0)
        (folder / f"{number}.md").write_text(f"# Page {number}\n\n" + "\n\n".join(paragraphs) + "\n")


def paragraph(chance):
    return " ".join(f"w{int(5000 ** chance.random())}x" for _ in range(40)) + "."


def write_rules(folder):
    rules = [paragraph(random.Random(seed)) for seed in range(100, 150)]
    (folder / "AGENTS.md").write_text("\n\n".join(rules))
    return rules
