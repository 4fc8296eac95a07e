"""The allow and deny rules of bee.toml. They catch mistakes; they are no sandbox.

Most users have none, so a command is only taken apart where there are some.
"""

from collections.abc import Sequence

from bee.state.config import Config
from bee.stream.context import Context


def require_allowed(context: Context, command: str | Sequence[str]) -> None:
    policy = Config(context).policy
    if policy.allow or policy.deny:
        from bee.workspace.policy.matching import check_command

        check_command(command, policy)


def require_input_allowed(context: Context, chars: str) -> None:
    if chars and (policy := Config(context).policy).deny:
        from bee.workspace.policy.matching import check_input

        check_input(chars, policy)
