"""A scripted model that speaks the three APIs of the four clients. Run inside a new network namespace:

    python model.py PLAN RESULT

It serves on loopback, runs the client that PLAN names, and writes what it was sent to RESULT.
"""

import fcntl
import json
import re
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

PORT = 8099
# Of each response: the input read from the cache and written to it, the output, and the reasoning within that.
CACHED, WRITTEN, OUTPUT, REASONING = 4, 3, 5, 2
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x41


class Script:
    """A step is a tool's name and arguments. `<<REGEX>>` in them stands for the last match in the results so far."""

    def __init__(self, steps):
        self.steps, self.given = steps, 0
        self.requests, self.results = [], {}

    def next_step(self, request, results):
        """Takes the results by call id, and gives the next call's id and step, or None at the end."""
        self.requests.append(request)
        for call, result in results:
            self.results.setdefault(call, result)
        # A request without tools asks for a title or a summary.
        offers_tools = request.get("tools") or any(it.get("tools") for it in request.get("input", ()))
        if not offers_tools or self.given == len(self.steps):
            return None
        text = re.sub(r"<<(\S.*?)>>", self._seen, json.dumps(self.steps[self.given]))
        step = json.loads(re.sub(r'("session_id": )"(\d+)"', r"\1\2", text))
        self.given += 1
        if not step["name"]:
            return None
        return f"call_{self.given - 1}", step

    def _seen(self, pattern):
        texts = "\n".join(result["text"] for result in self.results.values())
        return (re.findall(json.loads(f'"{pattern[1]}"'), texts) or ["unseen"])[-1]


def _text(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def _messages(script, request):
    blocks = [block for message in request["messages"] for block in message["content"] if isinstance(block, dict)]
    results = [
        (block["tool_use_id"], {"text": _text(block["content"]), "is_error": bool(block.get("is_error"))})
        for block in blocks
        if block["type"] == "tool_result"
    ]
    tokens = 10
    if call := script.next_step(request, results):
        block, tokens = {"type": "tool_use", "id": call[0], "name": call[1]["name"], "input": {}}, call[1]["tokens"]
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1]["arguments"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": tokens - CACHED - WRITTEN, "cache_read_input_tokens": CACHED, "output_tokens": OUTPUT}
    usage |= {"cache_creation_input_tokens": WRITTEN, "output_tokens_details": {"thinking_tokens": REASONING}}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    return [
        {"type": "message_start", "message": message | {"model": request["model"], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(script, request):
    results = [
        (item["call_id"], {"text": _text(item["output"]), "is_error": False})
        for item in request["input"]
        if item.get("type", "").endswith("_call_output")
    ]
    tokens = 10
    if call := script.next_step(request, results):
        item, arguments, tokens = {"call_id": call[0], "name": call[1]["name"]}, call[1]["arguments"], call[1]["tokens"]
        if isinstance(arguments, str):
            item |= {"type": "custom_tool_call", "input": arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(arguments)}
            if "." in item["name"]:
                item["namespace"], item["name"] = item["name"].split(".")
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    response = {"id": f"resp_{uuid4().hex}"}
    usage = {"input_tokens": tokens, "output_tokens": OUTPUT, "total_tokens": tokens + OUTPUT}
    usage["input_tokens_details"] = {"cached_tokens": CACHED}
    usage["output_tokens_details"] = {"reasoning_tokens": REASONING}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def _generate_content(script, request):
    parts = [part for content in request["contents"] for part in content["parts"]]
    results = []
    for answer in (part["functionResponse"] for part in parts if "functionResponse" in part):
        response = answer["response"]
        result = {"text": response.get("output") or response.get("error", ""), "is_error": "error" in response}
        results.append((re.search(r"call_\d+", answer["id"])[0], result))
    part, tokens = {"text": "Done."}, 10
    if call := script.next_step(request, results):
        part = {"functionCall": {"id": call[0], "name": call[1]["name"], "args": call[1]["arguments"]}}
        tokens = call[1]["tokens"]
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": OUTPUT - REASONING, "totalTokenCount": tokens + OUTPUT}
    usage |= {"cachedContentTokenCount": CACHED, "thoughtsTokenCount": REASONING}
    return [{"candidates": [candidate], "usageMetadata": usage}]


_APIS = {
    "/messages": _messages,
    "/responses": _responses,
    ":streamGenerateContent": _generate_content,
    ":generateContent": _generate_content,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), self.path.partition("?")[0]
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if api is None:
            self.send_error(404)
            return
        events = api(self.server.script, json.loads(body))
        is_stream = not path.endswith(":generateContent")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write((f"{name}data: {json.dumps(event)}\n\n" if is_stream else json.dumps(event)).encode())

    def log_message(self, *_):
        pass


def main(plan_path, result_path):
    assert Path("/proc/net/route").read_text().count("\n") <= 1, "this network namespace has a route"
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", _UP))
    plan = json.loads(Path(plan_path).read_text())
    server = ThreadingHTTPServer(("127.0.0.1", PORT), _Handler)
    server.script = script = Script(plan["steps"])
    threading.Thread(target=server.serve_forever, daemon=True).start()
    # A file, because what the client leaves running would hold a pipe open.
    with open(f"{result_path}.log", "wb") as log:
        client = subprocess.Popen(
            plan["words"], cwd=plan["folder"], env=plan["environment"], stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        try:
            client.wait(plan["seconds"])
        except subprocess.TimeoutExpired:
            client.kill()
    Path(result_path).write_text(json.dumps({"requests": script.requests, "results": script.results}))


if __name__ == "__main__":
    main(*sys.argv[1:])
