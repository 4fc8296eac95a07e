"""Exact counters, from tiktoken and Hugging Face. Special tokens in a text count as the text that they are."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from bee.context.tokens import TokenCounter
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError, missing_extra

_HUB_FILE = "tokenizer.json"
# Up to the last place at which every tiktoken pattern ends a piece: between two words, or two lines of text.
_UP_TO_SEAM = r"(?s).*(?:[a-z](?= [a-z])|\S\n(?=[^\W_]))"


class _Tiktoken(TokenCounter):
    def __init__(self, encoding: Any) -> None:
        self.method, self._encoding = f"tiktoken:{encoding.name}", encoding

    def count(self, text: str) -> int:
        try:
            return len(self._encoding.encode(text, disallowed_special=()))
        except ValueError:
            raise BeeError("untokenizable", "tiktoken cannot split so long a run of one kind of character") from None

    def count_chunks(self, chunks: Iterable[str]) -> int:
        total = 0
        pending: list[str] = []
        for chunk in chunks:
            if start := re.match(_UP_TO_SEAM, chunk):
                total += self.count("".join([*pending, start[0]]))
                pending, chunk = [], chunk[start.end() :]
            pending.append(chunk)
        return total + self.count("".join(pending))


class _HuggingFace(TokenCounter):
    def __init__(self, name: str, definition: bytes) -> None:
        try:
            from tokenizers import Tokenizer
        except ImportError:
            raise missing_extra("tokenizers") from None
        self.method = f"huggingface:{name}"
        try:
            self._tokenizer = Tokenizer.from_str(definition.decode("utf-8-sig")).compile()
        except Exception:  # The library raises no narrower class.
            raise BeeError(
                "invalid-tokenizer", f"not a tokenizer; name a {_HUB_FILE} or a .tiktoken file", name
            ) from None

    def count(self, text: str) -> int:
        whole = text.encode(errors="replace").decode()
        return len(
            self._tokenizer.encode(
                whole, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
            )
        )


def load_tokenizer(name: str, folder: str, may_download: bool) -> TokenCounter:
    path = os.path.join(folder, os.path.expanduser(name))
    if os.path.isfile(os.path.join(path, _HUB_FILE)):
        return _HuggingFace(name, _contents(os.path.join(path, _HUB_FILE)))
    if name.endswith(".tiktoken"):
        return _from_vocabulary(name, _contents(path))
    if os.path.isfile(path) or name.endswith(".json") or name.startswith((".", "/", "~")):
        return _HuggingFace(name, _contents(path))
    if "/" in name:
        return _HuggingFace(name, _contents(_from_hub(name, may_download)))
    return _from_encoding(name, may_download)


def _contents(path: str) -> bytes:
    # Download caches are made of links.
    with Context(follow_links=True).open(path) as source:
        return b"".join(source.chunks())


def _not_downloaded(name: str) -> BeeError:
    remedy = f"run bee-estimate --tokenizer {name} once"
    return BeeError("tokenizer-unavailable", f"a project's profile may not download {name}; {remedy}")


def _download_failed(name: str, error: Exception) -> BeeError:
    remedy = f"check the name and the network, or name a {_HUB_FILE} or a .tiktoken file"
    return BeeError("tokenizer-unavailable", f"could not download {name} ({type(error).__name__}); {remedy}")


def _from_hub(name: str, may_download: bool) -> str:
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.utils.tqdm import disable_progress_bars
    except ImportError:
        raise missing_extra("tokenizers") from None
    with suppress(ValueError):
        if isinstance(cached := try_to_load_from_cache(name, _HUB_FILE), str):
            return cached
    if not may_download:
        raise _not_downloaded(name)
    # Standard error is for one line, and only on failure.
    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        return hf_hub_download(name, _HUB_FILE)
    except Exception as error:  # Its HTTP library, and so its errors, differ between versions.
        raise _download_failed(name, error) from None


def _encodings() -> dict[str, Callable[[], dict[str, Any]]]:
    try:
        from tiktoken_ext.openai_public import ENCODING_CONSTRUCTORS  # type: ignore[import-untyped]
    except ImportError:
        raise missing_extra("tiktoken") from None
    return dict(ENCODING_CONSTRUCTORS)


@contextmanager
def _tiktoken_reading(step: str, read: Callable[..., bytes]) -> Iterator[None]:
    """tiktoken has no offline switch and no way to be given a vocabulary, so one step of its loader is replaced."""
    from tiktoken import load

    original = getattr(load, step)
    setattr(load, step, read)
    try:
        yield
    finally:
        setattr(load, step, original)


def _from_encoding(name: str, may_download: bool) -> TokenCounter:
    if name not in (known := _encodings()):
        raise UsageError(f"no tokenizer {name!r}; name approx, {', '.join(known)}, a Hugging Face owner/name or a file")
    import tiktoken

    def refuse(_url: str) -> bytes:
        raise _not_downloaded(name)

    if not may_download:
        with _tiktoken_reading("read_file", refuse):
            return _Tiktoken(tiktoken.get_encoding(name))
    try:
        return _Tiktoken(tiktoken.get_encoding(name))
    except (OSError, ValueError) as error:
        raise _download_failed(name, error) from None


def _from_vocabulary(name: str, vocabulary: bytes) -> TokenCounter:
    """A vocabulary does not say how to split text, so its hash must be that of a known encoding."""
    constructors = _encodings().values()
    import tiktoken

    digest = hashlib.sha256(vocabulary.replace(b"\r\n", b"\n")).hexdigest()

    def supply(_url: str, expected_hash: str | None = None) -> bytes:
        if expected_hash != digest:
            raise LookupError
        return vocabulary

    with _tiktoken_reading("read_file_cached", supply):
        for construct in constructors:
            with suppress(LookupError):
                return _Tiktoken(tiktoken.Encoding(**construct()))
    raise BeeError("invalid-tokenizer", "not the vocabulary of an encoding that tiktoken knows; fetch it again", name)
