"""What each client does to a command's output by itself, at the versions in docs/agents.md."""

from collections.abc import Callable

from bee.stream.units import clip, split_lines, units

# Stands for the file in which a client keeps what it cut, so that the note has about its real length.
_PATH = "/" + "x" * 119


def _end(text: str, size: int) -> str:
    return clip(text[-size:][::-1], size)[::-1]


def _claude(output: str, failed: bool) -> str:
    if not failed:
        return (
            output if units(output) <= 30_000 else f"Output too large. Saved to: {_PATH}\n\n{clip(output, 2000)}\n..."
        )
    if units(output) <= 11_000:
        return output
    # It never sees more than the start of a failure.
    start = clip(output, 30_000)
    return f"{clip(start, 4_985)}\n\n... [{units(start) - 9_985} characters truncated] ...\n\n{_end(start, 5_000)}"


def _codex(output: str, _failed: bool) -> str:
    data = output.encode(errors="replace")
    if len(data) <= 40_000:
        return output
    note = f"…{(len(data) - 40_000) // 4} tokens truncated…"
    return data[:20_000].decode(errors="ignore") + note + data[-20_000:].decode(errors="ignore")


def _gemini(output: str, _failed: bool) -> str:
    # Its frame around the output counts too.
    if units(output) <= 39_900:
        return output
    return f"Output too large. See: {_PATH}\n{clip(output, 7_970)}\n\n... [omitted] ...\n\n{_end(output, 31_930)}"


def _opencode(output: str, _failed: bool) -> str:
    data = output.encode(errors="replace")
    if len(data) <= 51_200 and output.count("\n") < 2_000:
        return output
    lines = split_lines(data[-51_200:].decode(errors="ignore"))
    kept = lines[len(data) > 51_200 and len(lines) > 1 :][-1_999:]
    return f"...output truncated...\n\nFull output saved to: {_PATH}\n\n{''.join(kept)}"


_CUTS: dict[str, Callable[[str, bool], str]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
}
CLIENTS = tuple(_CUTS)
# No client passes more whole.
MOST_WHOLE_BYTES = 120_000


def own_cut(output: str, exit_code: int | None, client: str) -> str:
    """What the model reads of this output without Bee, apart from the client's usual frame around it."""
    return _CUTS[client](output, exit_code != 0)


def is_surely_whole(output: str, exit_code: int | None, client: str) -> bool:
    """Also for a model that Codex does not know, to which it gives a quarter."""
    is_too_long = client == "codex" and len(output.encode(errors="replace")) > 9_800
    return not is_too_long and own_cut(output, exit_code, client) == output
