"""An OpenAI-compatible server on 127.0.0.1 that answers from a script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bee.state.config import user_config_path
from support import write

USAGE = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 40}}


def says(content, finish_reason="stop", usage=USAGE, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return 200, json.dumps({"id": "c", "object": "chat.completion", "choices": [choice], "usage": usage})


def calls(name, arguments, finish_reason="tool_calls", usage=USAGE):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    call = {"id": "call-1", "type": "function", "function": {"name": name, "arguments": text}}
    return says(None, finish_reason, usage, tool_calls=[call])


def fails(status, message):
    return status, json.dumps({"error": {"message": message}})


class ScriptedServer(ThreadingHTTPServer):
    """Gives the replies of `script` in turn, and the last one for ever."""

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.keys = list(script), [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def write_profile(self, settings="window = 20000"):
        write(user_config_path(), f'[profiles.local]\nmodel = "small"\nbase_url = "{self.url}"\n{settings}\n')


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.keys.append(self.headers["Authorization"])
        status, body = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
