"""bee-mcp under the real clients, set up from the examples."""

import json
import shutil
import tomllib

import pytest

from clients.harness import CLIENTS, Call, Desk, needs_clients
from support import CHECKOUT, write

pytestmark = needs_clients

_PREFIXES = {"claude": "mcp__bee__", "codex": "mcp__bee.", "gemini": "mcp_bee_", "opencode": "bee_"}


def add_server(desk):
    examples = CHECKOUT / "examples/mcp"
    if desk.client == "claude":
        desk.flags = ["--mcp-config", str(examples / "claude-code.json"), *desk.flags]
        desk.settings["permissions"]["allow"].append("mcp__bee")
    elif desk.client == "codex":
        server = tomllib.loads((examples / "codex.toml").read_text())["mcp_servers"]["bee"]
        # With a model that it does not know, Codex cuts soonest.
        desk.settings |= {f"mcp_servers.bee.{key}": value for key, value in server.items()} | {"model": "unknown"}
    elif desk.client == "gemini":
        desk.settings |= json.loads((examples / "claude-code.json").read_text())
    else:
        desk.settings["mcp"] = {"bee": {"type": "local", "command": ["bee-mcp"]}}


@pytest.mark.parametrize("client", CLIENTS)
def test_the_first_call_is_answered_and_full_answers_arrive_uncut(client, folder):
    desk = Desk(client, folder)
    add_server(desk)
    shutil.copytree(CHECKOUT / "examples/shop", desk.project, dirs_exist_ok=True)
    write(desk.project / "chinese.txt", "".join(f"价格以分为单位，运费另计 {n}\n" for n in range(1, 2000)))
    write(desk.project / "short.txt", "\n" * 9000)
    write(desk.project / "many.py", "".join(f"def step_{n}(): pass\n" for n in range(2000)))
    steps = [
        ("tests", {"files": ["report.xml"], "with_source": True, "budget": 2500}),
        ("recall", {"id": r"<<bee-recall (\w+)>>"}),
        ("read_file", {"path": "chinese.txt"}),
        ("read_file", {"path": "short.txt", "limit": 9000}),
        ("outline", {"files": ["many.py", "gone.py"]}),
    ]
    results = desk.talk([Call(_PREFIXES[client] + name, arguments) for name, arguments in steps]).results
    tests, recalled, chinese, short, incomplete = (result.text for result in results)
    assert "def price_of" in tests and "123 failed from 3 causes" in tests
    assert "test_total[" in recalled and "bee-recall: records" in recalled
    for page in (chinese, short):
        numbers = [int(line.partition("|")[0]) for line in page.splitlines() if "|" in line]
        assert len(numbers) > 150 and numbers == list(range(1, len(numbers) + 1)) and "bee-read: " in page
    assert "gone.py" in incomplete and "exit 5" in incomplete and len(incomplete) > 8000
    assert not any("truncated" in result.text for result in results)
