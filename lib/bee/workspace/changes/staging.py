"""Writing a file's new content, so that who may read and write it stays the same."""

import errno
import os
import stat
from contextlib import suppress

_ACL = "system.posix_acl_access"
# These vouch for the old content, and the kernel drops or renews them at any write.
_OF_THE_CONTENT = ("security.capability", "security.ima", "security.evm")


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def stage(path: str, data: bytes, mode: int | None, like: str | None, executable: bool = False) -> bool:
    """Create a file. Whether it could be given the owner, group, ACL and extended attributes of the one it is `like`.

    Without a `mode` it has that of any new file, or new program.
    """
    first_mode = 0o600 if mode is not None else 0o777 if executable else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    is_alike = like is None or all([_copy_owner(like, path), _copy_attributes(like, path)])
    if mode is not None:
        os.chmod(path, mode)
    return is_alike


def _copy_owner(source: str, path: str) -> bool:
    wanted, given = os.stat(source), os.stat(path)
    if (wanted.st_uid, wanted.st_gid) == (given.st_uid, given.st_gid):
        return True
    try:
        os.chown(path, -1, wanted.st_gid)
        os.chown(path, wanted.st_uid, -1)
    except OSError:
        return False
    return True


def _copy_attributes(source: str, path: str) -> bool:
    if not hasattr(os, "listxattr"):
        return True
    try:
        wanted, given = _attributes(source), _attributes(path)
        # Such as the ACL that the folder hands to every new file.
        for name in given.keys() - wanted.keys():
            os.removexattr(path, name)
        # The ACL last, since it may take away the right to set the others.
        for name in sorted(wanted, key=lambda name: name == _ACL):
            if given.get(name) != wanted[name]:
                os.setxattr(path, name, wanted[name])
    except OSError:
        return False
    return True


def _attributes(path: str) -> dict[str, bytes]:
    try:
        names = os.listxattr(path)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}
    return {name: os.getxattr(path, name) for name in names if name not in _OF_THE_CONTENT}


def overwrite(path: str, data: bytes, mode: int | None) -> None:
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
    if mode is not None and mode != stat.S_IMODE(os.stat(path).st_mode):
        os.chmod(path, mode)


def remove_if_there(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(path)
