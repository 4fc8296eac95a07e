"""Writes the logs of the four agents, with a true usage that is known."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

START_MS = 1_780_000_000_000
WINDOW = 100_000


def uuid7(milliseconds, tail=1):
    digits = f"{START_MS + milliseconds:012x}"
    return f"{digits[:8]}-{digits[8:]}-7000-8000-{tail:012x}"


def moment(milliseconds):
    return datetime.fromtimestamp((START_MS + milliseconds) / 1000, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def as_line(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"


def usage(input=0, cached=0, output=0, reasoning=0, total=None):
    return {
        "input_tokens": input,
        "cached_input_tokens": cached,
        "output_tokens": output,
        "reasoning_output_tokens": reasoning,
        "total_tokens": input + output if total is None else total,
    }


class _Log:
    def __init__(self, at):
        self.lines, self.clock, self.serial = [], at, 0

    @property
    def text(self):
        return "".join(self.lines)

    def wait(self, hours):
        self.clock += hours * 3_600_000
        return self

    def _next_id(self, prefix):
        self.serial += 1
        return f"{prefix}_{self.clock}_{self.serial}"


class Rollout(_Log):
    """With `records` it is written as by Codex 0.153 and later, else with snapshots alone."""

    def __init__(self, at=0, records=True, cwd="/srv/shop", **meta):
        super().__init__(at)
        self.id, self.records, self.turn_id = uuid7(at), records, None
        self.cumulative, self.last = usage(), usage()
        self.add("session_meta", id=self.id, timestamp=moment(at), cwd=cwd, cli_version="0.155.0", **meta)

    def add(self, kind, /, **payload):
        self.clock += 10
        self.lines.append(as_line({"timestamp": moment(self.clock), "type": kind, "payload": payload}))
        return self

    def turn(self, model="small", prompt="Mend the cart."):
        self.turn_id = uuid7(self.clock, 2)
        self.add("event_msg", type="task_started", turn_id=self.turn_id)
        self.add("turn_context", turn_id=self.turn_id, model=model)
        return self.add("response_item", type="message", role="user", content=[{"type": "input_text", "text": prompt}])

    def record(self, spent, **fields):
        ids = {"thread_id": self.id, "turn_id": self.turn_id, "response_id": self._next_id("resp")}
        totals = {"usage": spent, "turn_token_usage": self.cumulative, "thread_token_usage": self.cumulative}
        return self.add("token_usage_record", **ids | totals | fields)

    def snapshot(self, **beside):
        info = {"total_token_usage": self.cumulative, "last_token_usage": self.last, "model_context_window": WINDOW}
        return self.add("event_msg", type="token_count", info=info, **beside)

    def request(self, *figures, **beside):
        self.last = usage(*figures)
        self.cumulative = {name: count + self.last[name] for name, count in self.cumulative.items()}
        if self.records:
            self.record(self.last)
        return self.snapshot(**beside)

    def restart(self):
        self.cumulative = usage()
        return self.add("event_msg", type="token_count", info=None)

    def overflow(self):
        self.cumulative, self.last = usage(total=WINDOW), usage(total=WINDOW - self.cumulative["total_tokens"])
        return self.snapshot()

    def compact(self, left):
        self.last = usage(total=left)
        return self.add("compacted", message="", replacement_history=[]).snapshot()

    def shell(self, command, output):
        call = self._next_id("call")
        header = (
            f"Chunk ID: {self.serial:06x}\nWall time: 0.{self.serial} seconds\nProcess exited with code 0\nOutput:\n"
        )
        arguments = json.dumps({"cmd": command})
        self.add("response_item", type="function_call", name="exec_command", arguments=arguments, call_id=call)
        self.add("event_msg", type="item_completed", item={"id": call, "aggregated_output": output})
        return self.add("response_item", type="function_call_output", call_id=call, output=header + output)

    def fork(self, copying=True, **meta):
        """A child that continues these counters, with or without a copy of these lines."""
        if not copying:
            meta["history_base"] = {"thread_id": self.id}
        child = Rollout(self.clock + 1000, self.records, forked_from_id=self.id, **meta)
        child.cumulative, child.last = self.cumulative, self.last
        for line in map(json.loads, self.lines if copying else []):
            child.add(line["type"], **line["payload"])
        return child


class Transcript(_Log):
    def __init__(self, session="5e551011-0000-4000-8000-000000000001", at=0, cwd="/srv/shop", **common):
        super().__init__(at)
        self.id = session
        self.common = {"isSidechain": False, "cwd": cwd, "sessionId": session, "version": "2.1.96"} | common

    def add(self, kind, /, **fields):
        self.clock += 10
        line = self.common | {"type": kind, "uuid": self._next_id("line"), "timestamp": moment(self.clock)}
        self.lines.append(as_line(line | fields))
        return self

    def turn(self, prompt="Mend the cart."):
        return self.add("user", message={"role": "user", "content": prompt})

    def request(self, fresh, written, read, output, id=None, model="small", content=(), iterations=None, **fields):
        spent = {
            "input_tokens": fresh,
            "cache_creation_input_tokens": written,
            "cache_read_input_tokens": read,
            "output_tokens": output,
        } | ({"iterations": iterations} if iterations else {})
        message = {"id": id or self._next_id("msg"), "role": "assistant", "model": model, "content": list(content)}
        return self.add("assistant", message=message | {"usage": spent}, requestId=f"req_{message['id']}", **fields)

    def tool(self, name, arguments, output, figures=(1, 0, 0, 1), id=None):
        call = self._next_id("toolu")
        self.request(*figures, id=id, content=[{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output}
        return self.add("user", message={"role": "user", "content": [result]}, toolUseResult={"stdout": output})


class GeminiSession(_Log):
    def __init__(self, session="9e110000-0000-4000-8000-000000000001", at=0, **more):
        super().__init__(at)
        self.id, self.messages = session, []
        self.head = {"sessionId": session, "projectHash": "ab" * 32, "startTime": moment(at), "kind": "main"} | more
        self.lines.append(as_line(self.head))

    @property
    def document(self):
        """As older clients wrote it."""
        return json.dumps(self.head | {"messages": self.messages}, indent=2, ensure_ascii=False)

    def add(self, kind, /, **fields):
        self.clock += 10
        self.messages.append({"id": self._next_id("message"), "timestamp": moment(self.clock), "type": kind})
        return self.update(**fields)

    def update(self, **fields):
        self.messages[-1] |= fields
        self.lines += [as_line(self.messages[-1]), as_line({"$set": {"lastUpdated": moment(self.clock)}})]
        return self

    def turn(self, prompt="Mend the cart."):
        return self.add("user", content=[{"text": prompt}])

    def request(self, input, cached, output, thoughts=0, tool=0):
        tokens = {"input": input, "output": output, "cached": cached, "thoughts": thoughts, "tool": tool}
        return self.add("gemini", content="", model="small", tokens=tokens | {"total": sum(tokens.values()) - cached})

    def shell(self, command, output):
        call = {"id": self._next_id("call"), "name": "run_shell_command", "args": {"command": command}}
        response = {"output": f"Output: {output}\nProcess Group PGID: {self.serial}"}
        result = [{"functionResponse": {"id": call["id"], "name": call["name"], "response": response}}]
        self.update(toolCalls=[call | {"status": "scheduled"}])
        self.update(toolCalls=[call | {"status": "success", "result": result, "resultDisplay": output}])
        return self.add("user", content=result)


class OpencodeSession:
    def __init__(self, session="ses_1", at=0, cwd="/srv/shop"):
        self.id, self.cwd, self.start, self.clock, self.messages = session, cwd, START_MS + at, START_MS + at, []

    @property
    def text(self):
        """As `opencode export` prints it."""
        info = {"id": self.id, "directory": self.cwd, "time": {"created": self.start, "updated": self.clock}}
        return json.dumps({"info": info, "messages": self.messages}, indent=2, ensure_ascii=False) + "\n"

    def add(self, role, *parts, **fields):
        self.clock += 10
        self.messages.append({"info": {"role": role, "time": {"created": self.clock}} | fields, "parts": list(parts)})
        return self

    def turn(self, prompt="Mend the cart."):
        return self.add("user", {"type": "text", "text": prompt})

    def request(self, fresh, written, read, output, reasoning=0, total=None, **fields):
        tokens = {"input": fresh, "output": output, "reasoning": reasoning, "cache": {"read": read, "write": written}}
        tokens |= {"total": total} if total else {}
        return self.add(
            "assistant", {"type": "step-finish", "tokens": tokens}, modelID="small", tokens=tokens, **fields
        )

    def shell(self, command, output):
        state = {"status": "completed", "input": {"command": command}, "output": output, "metadata": {"exit": 0}}
        self.messages[-1]["parts"].insert(0, {"type": "tool", "tool": "bash", "callID": "call", "state": state})
        return self


def store_sessions(path, *sessions):
    """The tables of opencode's database that Bee reads."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE session (id, directory, time_created, time_updated, tokens_input)")
        database.execute("CREATE TABLE message (id, session_id, time_created, data)")
        database.execute("CREATE TABLE part (id, message_id, data)")
        for log in sessions:
            database.execute("INSERT INTO session VALUES (?, ?, ?, ?, 0)", [log.id, log.cwd, log.start, log.clock])
            for number, message in enumerate(log.messages):
                key, info = f"{log.id}/{number}", message["info"]
                row = [key, log.id, info["time"]["created"], json.dumps(info)]
                database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", row)
                parts = [(index, key, json.dumps(part)) for index, part in enumerate(message["parts"])]
                database.executemany("INSERT INTO part VALUES (?, ?, ?)", parts)
    return str(path)
