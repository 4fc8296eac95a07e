"""Timing Bee beside a peer, in the same run."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(sys.executable).parent
BUILD = CHECKOUT / "build" / "bench"
# A child's peak memory starts at its parent's, so a small process does the measuring.
_STOPWATCH = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass
class Timing:
    seconds: float
    megabytes: float
    cpu_seconds: float = 0


@dataclass
class Row:
    """One line of the table. `at_most` bounds Bee's time over the peer's, `under_mb` Bee's peak memory."""

    job: str
    bee: Timing
    peer_name: str = ""
    peer: Timing | None = None
    at_most: float | None = None
    under_mb: float | None = None
    # It is in the first table, which has each main job beside its best peer.
    leads: bool = False


class MissingPeer(Exception):
    pass


class Bench:
    """Inputs go into `folder`, where commands run."""

    def __init__(self, subject):
        self.folder = BUILD / subject
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        slowing = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "BEE_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(slowing)} | {
            "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "BEE_CACHE_DIR": str(self.folder / "cache"),
            "BEE_CONFIG_DIR": str(self.folder / "config"),
        }

    def output(self, command, exits=(0, 1)):
        """What a command prints: for setting up, and for checking that Bee and its peer agree."""
        done = subprocess.run(_words(command), cwd=self.folder, env=self.env, capture_output=True, text=True)
        if done.returncode not in exits:
            raise RuntimeError(f"{command} exited {done.returncode}: {done.stderr[-500:]}")
        return done.stdout

    def once(self, command, exits=(0, 1)):
        """Time a list of words, or a line for /bin/sh."""
        seconds, cpu, peak, code = self.output([sys.executable, "-S", "-c", _STOPWATCH, *_words(command)], (0,)).split()
        if int(code) not in exits:
            raise RuntimeError(f"{command} exited {code}")
        return Timing(float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024), float(cpu))

    def race(self, *commands, runs=5):
        """Each command's best time and highest peak, over runs that take turns. A busy host only ever adds time."""
        rounds = [[self.once(command) for command in commands] for _ in range(runs)]
        return [
            Timing(min(it.seconds for it in timings), max(it.megabytes for it in timings))
            for timings in zip(*rounds, strict=True)
        ]

    def pip(self, package, environment="python"):
        """Install a Python peer apart from Bee, and return the folder of its programs and its `python`."""
        home = BUILD / "peers" / environment
        if not home.exists():
            _install([sys.executable, "-m", "venv", home])
        _install([home / "bin" / "pip", "install", "--quiet", package])
        return home / "bin"

    def npm(self, package):
        """Install a peer from npm, and return the node_modules folder."""
        home = BUILD / "peers" / "node"
        home.mkdir(parents=True, exist_ok=True)
        _install(["npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix", home, package])
        return home / "node_modules"

    def apt(self, program, package):
        """The path of a peer from the system's packages, which only root can have installed here."""
        if not shutil.which(program):
            _install(["apt-get", "update", "-qq"])
            _install(["apt-get", "install", "-y", "-qq", package])
        return shutil.which(program)


def _words(command):
    return ["/bin/sh", "-c", command] if isinstance(command, str) else [str(word) for word in command]


def _install(words):
    try:
        subprocess.run(_words(words), check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise MissingPeer(f"could not run {shlex.join(_words(words))}") from error
