"""How soon bee-mcp is ready, beside the import of the SDK that it is built on."""

import sys

from harness import Row


def rows(bench):
    bee, sdk = bench.race("bee-mcp < /dev/null", [sys.executable, "-c", "import mcp"])
    yield Row("bee-mcp, from start to end", bee, "import mcp", sdk, 1.0)
