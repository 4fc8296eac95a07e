"""`bee.toml`: the user's own, which is trusted, and the project's, which can only add."""

import os
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from bee.state.folders import config_folder, find_upwards
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError

FILE_NAME = "bee.toml"

_Tokens = Annotated[int, Meta(ge=0)]
_Price = Annotated[float, Meta(ge=0)]


class Prices(Struct, forbid_unknown_fields=True):
    """Per million tokens."""

    input: _Price
    output: _Price
    cached_input: _Price | None = None
    cache_write: _Price | None = None
    currency: str = "USD"


class Profile(Struct, forbid_unknown_fields=True):
    model: str | None = None
    window: _Tokens | None = None
    output_tokens: _Tokens | None = None
    tokenizer: str | None = None
    prices: Prices | None = None
    base_url: str | None = None
    api_key: str | None = None
    api_key_env: str | None = None


class Policy(Struct, forbid_unknown_fields=True):
    allow: list[str] = []
    deny: list[str] = []


class StoreSettings(Struct, forbid_unknown_fields=True):
    mongodb_uri: str | None = None


class _File(Struct, forbid_unknown_fields=True):
    profiles: dict[str, Profile] = {}
    policy: Policy = msgspec.field(default_factory=Policy)
    store: StoreSettings = msgspec.field(default_factory=StoreSettings)


class Config:
    """Both files, merged. What the project's file may not say is left out with a warning."""

    def __init__(self, context: Context) -> None:
        own_path = user_config_path()
        own = _read(own_path) if os.path.exists(own_path) else _File()
        self.profiles, self.policy, self.store = own.profiles, own.policy, own.store
        self._origins = dict.fromkeys(own.profiles, own_path)
        self._own_profiles = set(own.profiles)
        project_path = find_upwards(context.root, FILE_NAME)
        if project_path and os.path.realpath(project_path) != os.path.realpath(own_path):
            context.refuse_links(project_path)
            self._add(context, project_path)

    def _add(self, context: Context, path: str) -> None:
        project = _read(path)
        self.policy.deny += project.policy.deny
        ignored = ["policy.allow"] if project.policy.allow else []
        ignored += ["store.mongodb_uri"] if project.store.mongodb_uri else []
        for name, profile in project.profiles.items():
            if name in self.profiles:
                ignored.append(f"profiles.{name}")
                continue
            for key in ("base_url", "api_key", "api_key_env"):
                if getattr(profile, key) is not None:
                    ignored.append(f"profiles.{name}.{key}")
                    setattr(profile, key, None)
            self.profiles[name], self._origins[name] = profile, path
        if ignored:
            message = f"ignored {', '.join(ignored)}: only the user's own {FILE_NAME} may set that"
            context.warn("project-config", message, context.display_path(path))

    def profile(self, name: str) -> Profile:
        if name not in self.profiles:
            known = ", ".join(sorted(self.profiles)) or "none"
            raise UsageError(f"no profile {name!r} (known: {known}); add [profiles.{name}] to {FILE_NAME}")
        return self.profiles[name]

    def is_users_own(self, profile_name: str) -> bool:
        """Only the user's own profiles may cause a download."""
        return profile_name in self._own_profiles

    def folder_of(self, profile_name: str) -> str:
        """Where a relative path in the profile starts."""
        return os.path.dirname(self._origins[profile_name])


def user_config_path() -> str:
    return os.path.join(config_folder(), FILE_NAME)


def _read(path: str) -> _File:
    import tomllib

    with Context(follow_links=True).open(path) as source:
        try:
            return msgspec.convert(tomllib.loads(source.text()), _File)
        except ValueError as error:
            raise BeeError("invalid-config", f"{error}; correct the file", path) from None
