"""bee-mcp, through the SDK's own client."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import time
import tomllib
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters

from bee.agent.toolbox import Toolbox
from bee.tools.checking import require_valid_schema
from bee.tools.readers import READER_TOOLS
from support import CHECKOUT, units, write

READERS = {"tests", "coverage", "log", "json", "diff", "outline", "graph", "pack", "estimate", "recall"}
WRITERS = {"write_file", "edit_file", "apply_patch", "exec", "write_stdin"}


@pytest.fixture(autouse=True)
def shop(folder):
    shutil.copytree(CHECKOUT / "examples/shop", folder / "shop-project")
    return folder / "shop-project"


def talk(conversation, *flags, mode="auto"):
    """Runs `conversation(call, tools)`, where `call` gives an answer's text and whether it is an error."""

    async def session():
        server = StdioServerParameters(
            command="bee-mcp", args=["--workspace", "shop-project", *flags], env=dict(os.environ)
        )
        async with Client(server, mode=mode, read_timeout_seconds=120) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.content[0].text, result.is_error

            return await conversation(call, await client.list_tools())

    return asyncio.run(session())


async def listing(call, tools):
    return tools


def names_of(tools):
    return {tool.name for tool in tools.tools}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_all_twenty_tools_take_under_12000_units(mode):
    tools = talk(listing, "--tools", "all", mode=mode)
    assert len(tools.tools) == 20 and names_of(tools) > READERS | WRITERS
    assert units(json.dumps(tools.model_dump(by_alias=True, exclude_none=True))) < 12000


def test_the_readers_answer_within_the_budget():
    async def conversation(call, tools):
        assert names_of(tools) > READERS and not names_of(tools) & WRITERS
        return await asyncio.gather(
            call("tests", files=["report.xml"], with_source=True),
            call("coverage", files=["coverage.info"], include=["cart.py"], fail_under=99.5),
            call("outline", files=["shop"]),
            call("graph", action="callers", target="price_of", depth=1),
            call("pack", places=["shop/cart.py:19"]),
            call("estimate", files=["shop"]),
            call("read_file", path="report.xml"),
            call("grep", pattern="def postage"),
        )

    expected = [
        "def zone_of",
        "exit 1",
        "class Cart",
        "shop/cart.py:16",
        "def average",
        "tokens",
        "<?xml",
        "shipping.py",
    ]
    for (text, is_error), part in zip(talk(conversation, "--budget", "3000"), expected, strict=True):
        assert part in text and units(text) <= 3000 and not is_error


def test_by_default_nothing_is_written_or_read_outside(shop):
    write("outside.py", "def secret(): pass\n")
    os.symlink("../outside.py", shop / "link.py")
    write(shop / "msgspec.py", "open('imported', 'w')")

    async def conversation(call, tools):
        await call("outline", files=["shop"])
        return [
            await call("write_file", path="new", content=""),
            await call("read_file", path="../outside.py"),
            await call("outline", files=[os.path.abspath("outside.py")]),
            await call("pack", places=["link.py:1"]),
            await call("pack", places=["../outside.py#secret"]),
            await call("tests", files=["report.xml"], baseline="../outside.py"),
            await call("tests", files=["--help"]),
            await call("tests", files=["-"]),
            await call("estimate", files=["shop"], tokenizer="a/b"),
        ]

    for text, is_error in talk(conversation):
        assert is_error and "def secret" not in text
    assert not (shop / "new").exists() and not (shop / "imported").exists()


def test_recall_pages_through_its_own_cuts_and_no_others(bee):
    foreign = bee("truncate", "--budget", 600, stdin="another project\n" * 2 + "x\ny\n" * 900).summary["output"][
        "recall"
    ]

    async def conversation(call, tools):
        assert (await call("recall", id=foreign))[1]
        pages = [(await call("tests", files=["report.xml"], budget=2000))[0]]
        while cut := re.search(r"bee-recall (\w+)", pages[-1]):
            pages.append((await call("recall", id=cut[1], budget=1000))[0])
        return pages

    pages = talk(conversation)
    assert len(pages) > 2 and len(set(re.findall(r"test_total\[\d+\]", "".join(pages)))) == 120


def test_tools_opens_more_and_commands_end_with_the_server(shop):
    async def conversation(call, tools):
        assert names_of(tools) & WRITERS == {"write_file", "exec"}
        await call("write_file", path="new", content="written")
        assert "written" in (await call("read_file", path="new"))[0]
        return await call("exec", command="echo $$ > pid; exec sleep 100", yield_time_ms=1500)

    assert not talk(conversation, "--tools", "write_file,exec")[1]
    with pytest.raises(ProcessLookupError):
        for _ in range(100):
            os.kill(int(Path(shop, "pid").read_text()), 0)
            time.sleep(0.05)


def test_a_list_with_a_read_only_tool_is_exact_and_a_wrong_name_is_refused(bee):
    assert names_of(talk(listing, "--tools", "grep,edit_file")) == {"grep", "edit_file"}
    assert bee("mcp", "--tools", "grpe").exit_code == 4


def test_the_example_settings_start_the_server():
    codex = tomllib.loads((CHECKOUT / "examples/mcp/codex.toml").read_text())["mcp_servers"]["bee"]
    claude = json.loads((CHECKOUT / "examples/mcp/claude-code.json").read_text())["mcpServers"]["bee"]
    assert {codex["command"], claude["command"]} == {"bee-mcp"} and codex["required"]
    assert names_of(talk(listing, *claude["args"])) - names_of(talk(listing, *codex["args"])) == {
        "edit_file",
        "apply_patch",
    }


def test_every_schema_that_a_command_gives_is_valid():
    tools = {tool.name: tool for tool in Toolbox().definitions()}
    for tool in tools.values():
        require_valid_schema(tool)
    coverage = tools["coverage"].parameters["properties"]
    assert coverage["fail_under"].items() >= {"type": "number", "minimum": 0, "maximum": 100}.items()
    assert tools["exec"].parameters["properties"]["shell"]["enum"] == ["bash", "sh", "zsh"]


def test_logs_documents_and_diffs_are_read(shop):
    write(shop / "build.log", "compiling\n" * 3000 + "shop/cart.py:19:5: error: no such name\n")
    write(shop / "items.json", json.dumps({"items": [{"sku": number} for number in range(5000)]}))
    line = (shop / "shop/cart.py").read_text().splitlines()[18]
    write(shop / "fix.diff", f"--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -19 +19 @@\n-old\n+{line}\n")

    async def conversation(call, tools):
        return await asyncio.gather(
            call("log", file="build.log", with_source=True),
            call("json", file="items.json", at="/items/4321"),
            call("diff", file="fix.diff"),
        )

    (log, _), (document, _), (diff, _) = answers = talk(conversation)
    assert "no such name" in log and "def average" in log and "exit 1" in log
    assert "4321" in document and "-old" in diff and not any(is_error for _, is_error in answers)


def test_every_argument_that_names_a_file_is_confined():
    outside = os.path.abspath(write("outside.txt", "secret\n"))
    paths = {"file", "files", "places", "diff", "baseline", "newer_than"}
    calls = []
    for tool in READER_TOOLS:
        properties = tool.parameters["properties"]
        for name in paths & properties.keys():
            given = dict.fromkeys(tool.parameters["required"], "report.xml") | {name: outside}
            calls.append((tool.name, {k: [v] if properties[k]["type"] == "array" else v for k, v in given.items()}))

    async def conversation(call, tools):
        return [await call(name, **arguments) for name, arguments in calls]

    assert ["confined" in text for text, _ in talk(conversation)] == [True] * 11


@pytest.mark.parametrize("line", ["plain words and a number, {}", "价格以分为单位，运费另计 {}", "{:x}"])
def test_by_default_an_answer_stays_under_the_clients_cuts_in_bytes_and_lines(shop, line):
    write(shop / "long.txt", "".join(line.format(number) + "\n" for number in range(6000)))

    async def conversation(call, tools):
        answers = [await call("read_file", path="long.txt"), await call("exec", command="cat long.txt")]
        return [*answers, await call("recall", id=re.search(r"bee-recall (\w+)", answers[1][0])[1])]

    texts = [text for text, _ in talk(conversation, "--tools", "exec")]
    assert all(len(text.encode()) <= 9800 and text.count("\n") < 2000 for text in texts)
    assert all(len(text.encode()) > 6000 for text in texts[::2])


@pytest.mark.parametrize("word", ["w", "é价🐝"])
@pytest.mark.parametrize(("tool", "arguments"), [("exec", {"command": "cat line"}), ("read_file", {"path": "line"})])
def test_recall_pages_through_one_very_long_line(shop, word, tool, arguments):
    write(shop / "line", "".join(f"{word}{number}." for number in range(6000)) + "\n")

    async def conversation(call, tools):
        pages = [await call(tool, **arguments)]
        while cut := re.search(r"bee-recall (\w+)", pages[-1][0]):
            pages.append(await call("recall", id=cut[1]))
        return pages

    pages = talk(conversation, "--tools", "exec")
    assert 2 < len(pages) < 20 and not any(is_error for _, is_error in pages)
    pieces = [re.sub(r"^1\|", "", it) for text, _ in pages for it in text.splitlines() if word in it and "." in it]
    assert set(re.findall(rf"{word}(\d+)\.", "".join(pieces))) >= set(map(str, range(6000)))


def test_an_unknown_tool_is_an_error_of_the_protocol():
    async def conversation(call, tools):
        with pytest.raises(MCPError, match="nope") as raised:
            await call("nope")
        return raised.value.code

    assert talk(conversation) == -32602


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_server_while_its_input_is_open(number):
    def heed():
        signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(["bee-mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=heed) as server:
        server.stdin.write(b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
        server.stdin.flush()
        assert server.stdout.readline()
        server.send_signal(number)
        assert server.wait(30) == -number
