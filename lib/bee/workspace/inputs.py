"""What a command line hands to a tool in a file. Reading stops as soon as it is too much."""

import io

from bee.stream.context import STDIN_NAMES, Context
from bee.workspace.changes.limits import require_file_size, require_patch_size
from bee.workspace.paths import locate


def text_from(context: Context, path: str) -> str:
    """Of a file, whose path starts at the root like any other here, or of standard input."""
    with context.open(path if path in STDIN_NAMES else locate(context, path)) as source:
        pieces, lines = [], 0
        for piece in source.text_chunks():
            pieces.append(piece)
            lines += piece.count("\n")
            require_patch_size(max(source.size, source.expected_size), lines, source.path)
        return "".join(pieces)


def content_for(context: Context, path: str) -> bytes:
    """Standard input, which is to become that file."""
    # It hands its bytes over without a copy.
    content = io.BytesIO()
    with context.open("-") as source:
        for chunk in source.chunks():
            require_file_size(source.size, path)
            content.write(chunk)
    return content.getvalue()
