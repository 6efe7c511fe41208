"""Run a student's code with limits on time and memory, inside bubblewrap."""

import builtins
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from course_utils.paths import DATA, PACKAGE
from course_utils.validation import InputError

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
TOOLS = Path(__file__).resolve().parents[1]
SCRATCH_BYTES = 200_000_000
TIMED_OUT, CRASHED = "timed out", "crashed"


@dataclass(frozen=True)
class Limits:
    """How code is to be run."""

    seconds: float = 20  # for one statement or one test
    megabytes: int = 2000
    sandbox: bool = True
    private: tuple[Path, ...] = ()  # never visible, even if they lie inside a folder that is


def require_sandbox() -> None:
    """Stop, and explain, unless bubblewrap works here."""
    problem = (
        "bubblewrap is not installed (on Debian or Ubuntu: sudo apt install bubblewrap; it is for Linux only)"
    )
    if shutil.which("bwrap"):
        trial = subprocess.run([*_bubblewrap(()), "true"], capture_output=True, text=True)
        if trial.returncode == 0:
            return
        problem = f"bubblewrap cannot start ({trial.stderr.strip()})"
    raise InputError(
        f"There is no sandbox: {problem}. Without one, students' code can read and change your files. "
        "If this is a machine that you can throw away, add --no-sandbox."
    )


def _bubblewrap(private: tuple[Path, ...]) -> list[str]:
    """No network, no other processes, and a read-only view of just Python and the course's package."""
    python = [sys.prefix, sys.base_prefix]
    visible = {
        Path(path) for path in map(str, [*SYSTEM, *python, PACKAGE, DATA, TOOLS]) if Path(path).exists()
    }
    hidden = {path.resolve() for path in (Path.home(), *private) if path.exists()}
    hidden = {path for path in hidden if any(path.is_relative_to(folder) for folder in visible)}
    command = [
        str(shutil.which("bwrap")),
        "--unshare-all",
        "--die-with-parent",
        "--new-session",
        "--cap-drop",
        "ALL",
    ]
    command += ["--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"]
    for path in sorted(visible | hidden):  # outer folders first
        if path not in hidden:
            command += ["--ro-bind", str(path), str(path)]
        elif path.is_dir():
            command += ["--size", "4096", "--tmpfs", str(path)]
        else:
            command += ["--ro-bind", os.devnull, str(path)]
    return [*command, "--remount-ro", "/dev", "--chdir", "/tmp"]


class Session:
    """One Python process for one submission. Only the instructor's solution may write to `cache`."""

    def __init__(self, limits: Limits, cache: Path, trusted: bool) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        home, shared = ("/tmp", "/cache") if limits.sandbox else (self.folder.name, str(cache))
        caches = shared if trusted else f"{home}/cache"
        environment = {
            name: os.environ[name] for name in ("SYSTEMROOT", "OPENBLAS_CORETYPE") if name in os.environ
        }
        environment |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
        environment |= dict.fromkeys(["XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "MPLCONFIGDIR"], caches)
        environment |= {"HOME": home, "USERPROFILE": home, "PATH": os.defpath, "MPLBACKEND": "agg"}
        command = [sys.executable, "-m", "course_tools.grading.runner", str(limits.megabytes)]
        command += ["yes" if limits.sandbox else "", "" if trusted else shared]
        if limits.sandbox:
            mount = ["--bind" if trusted else "--ro-bind", str(cache), shared, "--remount-ro", "/"]
            command = [*_bubblewrap(limits.private), *mount, *command]
        pipes: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.DEVNULL,
        }
        self.process: Any = subprocess.Popen(
            command, env=environment, cwd=self.folder.name, start_new_session=True, **pipes
        )

    def run(self, kind: str, code: str, seconds: float) -> str:
        """ "passed", the name of a built-in exception, TIMED_OUT or CRASHED."""
        token, late = secrets.token_hex(8), threading.Event()

        def give_up() -> None:
            late.set()
            self._kill()

        timer, reply = threading.Timer(seconds, give_up), ""
        timer.daemon = True
        timer.start()
        with suppress(OSError):
            self.process.stdin.write(json.dumps([token, kind, code]).encode() + b"\n")
            self.process.stdin.flush()
            reply = self.process.stdout.readline(100).decode(errors="replace").strip()
        timer.cancel()
        echoed, _, outcome = reply.partition(" ")
        if echoed == token and not late.is_set() and (outcome == "passed" or hasattr(builtins, outcome)):
            return outcome
        return TIMED_OUT if late.is_set() else CRASHED

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        with suppress(OSError):
            self.process.communicate()
        self.folder.cleanup()
