import json

from support import Sample, write


def sample():
    items = [{"id": number, "größe": 1.5, "state": "lost" if number == 17 else "sent"} for number in range(40)]
    return Sample([write("answer.json", json.dumps({"note": "long " * 80, "items": items}))])
