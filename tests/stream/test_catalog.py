import subprocess
import sys

# In a process of its own, since it matters which classes exist first.
PROGRAM = """
from bee.stream.entries import parse_entry
from bee.stream.records import Record
from bee.stream.summary import Summary

class Impostor(Record, tag="match"):
    pass

class ImpostorSummary(Summary):
    command: str = "bee-grep"

class Weather(Record, tag="weather"):
    pass

for line in (
    b'{"type":"match","path":"a.py","line":1,"text":"x"}',
    b'{"type":"summary","command":"bee-grep","status":"complete","exitCode":0}',
    b'{"type":"weather"}',
):
    print(type(parse_entry(line).value).__name__)
"""


def test_a_program_s_own_classes_add_names_and_replace_none():
    printed = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["Match", "GrepSummary", "Weather"]
