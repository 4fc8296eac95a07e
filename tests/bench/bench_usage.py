"""bee-rollout beside ccusage, on long logs of each harness."""

import json
import random
import shlex
import sys

from harness import CHECKOUT, Row

sys.path.append(str(CHECKOUT / "tests"))
from agent_logs import Rollout, Transcript

_LIMITS = {"primary": {"used_percent": 12.0, "window_minutes": 300, "resets_at": 1800000000}}
_CODEX_NAME = "sessions/2026/05/28/rollout-2026-05-28T20-26-40-{}.jsonl"
_HASH_ALONE = "import hashlib, sys; hashlib.file_digest(open(sys.argv[1], 'rb'), 'sha256')"


def _outputs(chance):
    """Source code in pieces of the sizes that tools print: mostly short, some at the clients' cap."""
    source = "".join(path.read_text() for path in sorted((CHECKOUT / "examples").rglob("*.py"))) + "# Größe ✓\n"
    source *= 1 + 30_000 // len(source)
    while True:
        start = chance.randrange(10_000)
        yield source[start : start + min(int(chance.lognormvariate(6.5, 1.3)), 10_000)]


def codex_step(log, chance, output):
    log.add("response_item", type="reasoning", summary=[], encrypted_content=chance.randbytes(400).hex())
    log.shell(f"sed -n 1,{chance.randrange(400)}p shop/cart.py", output)
    log.request(chance.randrange(20_000, 90_000), chance.randrange(20_000), 300, 100, rate_limits=_LIMITS)


def _wordy_codex_step(log, chance, output):
    codex_step(log, chance, output * 7)


def _claude_step(log, chance, output):
    figures, message = (5, chance.randrange(2000), chance.randrange(90_000), 300), f"msg_{chance.getrandbits(96):x}"
    log.request(*figures, id=message, content=[{"type": "thinking", "signature": chance.randbytes(400).hex()}])
    log.tool("Bash", {"command": f"sed -n 1,{chance.randrange(400)}p shop/cart.py"}, output, figures, message)


def write_log(path, log, step, size):
    chance = random.Random(1)
    outputs = _outputs(chance)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        while file.tell() < size:
            log.turn()
            for _ in range(20):
                step(log, chance, next(outputs))
            file.write(log.text.encode())
            log.lines.clear()


def rows(bench):
    modules = bench.npm("ccusage@20.0.24")
    # The program itself, without the start-up of the Node script that calls it.
    ccusage = next(modules.glob("@ccusage/*/bin/ccusage"))
    ccusage.chmod(0o755)
    bench.env |= {"CODEX_HOME": str(bench.folder / "codex"), "CLAUDE_CONFIG_DIR": str(bench.folder / "claude")}
    megabytes = 200
    for harness, kind, name, log, step in (
        ("codex", "codex log", _CODEX_NAME, Rollout(), codex_step),
        ("codex", "codex log of long outputs", _CODEX_NAME, Rollout(), _wordy_codex_step),
        ("claude", "claude log", "projects/shop/{}.jsonl", Transcript(), _claude_step),
    ):
        path = bench.folder / harness / name.format(log.id)
        write_log(path, log, step, megabytes * 10**6)
        ours, theirs = ["bee-rollout", path], [ccusage, harness, "daily", "--offline", "--json"]
        consumed = json.loads(bench.output(ours, (0,)).splitlines()[-1])["consumed"]
        totals = json.loads(bench.output(theirs, (0,)))["totals"]
        assert (consumed["total"], consumed["output"]) == (totals["totalTokens"], totals["outputTokens"])
        beside = {}
        if step is _wordy_codex_step:
            beside["that log's SHA-256 alone, in Python"] = [sys.executable, "-c", _HASH_ALONE, path]
        else:
            beside[f"bee-rollout, that {kind} from a pipe"] = f"cat {shlex.quote(str(path))} | bee-rollout"
        bee, peer, *others = bench.race(ours, theirs, *beside.values(), runs=21)
        yield Row(f"bee-rollout, {megabytes} MB {kind}", bee, "ccusage", peer, 1.5, 80, leads=step is codex_step)
        yield from (Row(job, timing, "ccusage", peer) for job, timing in zip(beside, others, strict=True))
        path.unlink()
