"""Run a student's code with limits on time, memory and files, inside bubblewrap."""

import builtins
import json
import os
import queue
import secrets
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from course_utils._input import InputError
from course_utils.paths import DATA, PACKAGE

from .runner import NOT_ALLOWED

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
RUNNER = Path(__file__).resolve().with_name("runner.py")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
SCRATCH_BYTES = 200_000_000
TICK = 0.1  # seconds
TIMED_OUT, CRASHED = "timed out", "crashed"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How code is to be run. "user" is for a container without bubblewrap, in which we are root."""

    seconds: float = 20  # for one statement or one test
    total_seconds: float | None = None  # for a whole notebook; by default it follows from `seconds`
    megabytes: int = 2000
    sandbox: Literal["bubblewrap", "user", "none"] = "bubblewrap"
    private: tuple[Path, ...] = ()  # never visible, even if they lie inside a folder that is


@dataclass(frozen=True, kw_only=True)
class Reply:
    """`outcome` is "passed", the name of a built-in exception, NOT_ALLOWED, TIMED_OUT or CRASHED."""

    outcome: str
    detail: str = ""  # the undefined name; or after a pass, what the student's code has changed
    answer_returned: bool = False  # in a test, the last call to a function of the student's gave a result
    seconds: float = 0


def require_sandbox() -> None:
    """Stop, and explain, unless bubblewrap works here."""
    problem = "bubblewrap is not installed (on Debian or Ubuntu: sudo apt install bubblewrap; it is for Linux only)."
    remedy = ""
    if program := shutil.which("bwrap"):
        trial = subprocess.run([*_bubblewrap(()), sys.executable, "-c", ""], capture_output=True, text=True)
        if trial.returncode == 0:
            return
        problem = f"bubblewrap cannot start ({trial.stderr.strip()})."
        if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
            profile = (
                f"abi <abi/4.0>, profile bwrap {Path(program).resolve()} flags=(unconfined) {{ userns, }}"
            )
            remedy = (
                " AppArmor forbids it, as on Ubuntu 24.04. Allow it once, with these two lines:\n"
                f"  echo '{profile}' | sudo tee /etc/apparmor.d/bwrap\n"
                "  sudo apparmor_parser -r /etc/apparmor.d/bwrap\n"
            )
    raise InputError(
        f"There is no sandbox: {problem}{remedy} Without one, students' code can read and change your files. "
        "Use `course gradescope`, or on a machine that you can throw away, add --no-sandbox."
    )


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _bubblewrap(private: tuple[Path, ...], scratch: Path | None = None) -> list[str]:
    """No network, no other processes, and a read-only view of just Python and the course's package."""
    # A virtual environment finds its libraries from the folder of the Python that made it.
    base_python = getattr(sys, "_base_executable", sys.executable)
    wanted: list[Any] = [*SYSTEM, sys.prefix, sys.base_prefix, sys.executable, base_python]
    wanted.append(sysconfig.get_path("purelib"))  # the libraries, whose folder may be a link too
    needed = [path for path in map(Path, [*wanted, PACKAGE, DATA, RUNNER]) if path.exists()]
    targets = {path.resolve() for path in needed}
    visible = {path for path in targets if path.is_dir() or not targets.intersection(path.parents)}
    links = {link for path in needed for link in _links_on_the_way_to(path)}
    hidden = {path.resolve() for path in (Path.home(), *private) if path.exists()}
    hidden = {path for path in hidden if any(path.is_relative_to(folder) for folder in visible)}
    command = [str(shutil.which("bwrap")), "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += [f"--unshare-{kind}" for kind in ("ipc", "pid", "net", "uts", "cgroup-try")]
    # Root needs no user namespace, and in one could not become an ordinary user, as the runner does first.
    command += (
        ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"] if _is_root() else ["--unshare-user-try"]
    )
    command += ["--proc", "/proc", "--dev", "/dev", *(["--bind", str(scratch), "/tmp"] if scratch else [])]
    for path in sorted(visible | hidden | links):  # outer folders first
        enclosing = next((parent for parent in path.parents if parent in visible | hidden), None)
        if path in links and enclosing is not None and enclosing not in hidden:
            continue  # the link can already be seen
        command += [word for parent in path.parents[::-1] for word in ("--dir", str(parent))]
        if path in links:
            command += ["--symlink", os.readlink(path), str(path)]
        elif path not in hidden:
            command += ["--ro-bind", str(path), str(path)]
        else:
            command += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    for path in [*filter(Path.is_dir, hidden), Path("/dev"), Path("/")]:
        command += ["--remount-ro", str(path)]
    return [*command, "--chdir", "/tmp" if scratch else "/"]


def _links_on_the_way_to(path: Path) -> Iterator[Path]:
    """Yield each symbolic link that the system follows to reach this path. The sandbox needs them all."""
    for step in [*path.parents[::-1], path]:
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _links_on_the_way_to(link.parent / os.readlink(link))


class Session:
    """One Python process for one submission, in a scratch folder of its own.

    It gets a copy of `cache` (compiled code and the font list). Only the solution's copy is kept.
    """

    def __init__(self, limits: Limits, cache: Path, fills_cache: bool) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.scratch, self.kept_cache = Path(self.folder.name), cache if fills_cache else None
        shutil.copytree(cache, self.scratch / "cache")
        user = _hand_over(self.scratch) if _is_root() and limits.sandbox != "none" else None
        settings = {"megabytes": limits.megabytes, "user": user, "counts_processes": limits.sandbox != "none"}
        command, home = [sys.executable, "-P", str(RUNNER), json.dumps(settings)], str(self.scratch)
        if limits.sandbox == "bubblewrap":
            command, home = [*_bubblewrap(limits.private, self.scratch), *command], "/tmp"
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process: Any = subprocess.Popen(
            command, env=_environment(home), cwd=self.scratch, start_new_session=True, **pipes
        )

    def run(self, kind: str, code: str, seconds: float, interrupted: threading.Event) -> Reply:
        """Time is counted in ticks that we are awake for, so that suspending the grader costs nobody."""
        token, waited = secrets.token_hex(8), 0.0
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        request = json.dumps([token, kind, code]).encode() + b"\n"
        threading.Thread(target=lambda: lines.put(self._exchange(request)), daemon=True).start()
        while waited < seconds:
            if interrupted.is_set():
                raise KeyboardInterrupt
            start = time.monotonic()
            with suppress(queue.Empty):
                return _reply(lines.get(timeout=TICK), token, waited)
            if _bytes_in(self.scratch) > SCRATCH_BYTES:
                return Reply(outcome=CRASHED, seconds=waited)
            waited += min(time.monotonic() - start, 5 * TICK)
        return Reply(outcome=TIMED_OUT, seconds=waited)

    def _exchange(self, request: bytes) -> bytes:
        with suppress(OSError, ValueError):
            self.process.stdin.write(request)
            self.process.stdin.flush()
            return self.process.stdout.readline(1000)
        return b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()
        self.process.wait()
        if self.kept_cache:
            shutil.copytree(self.scratch / "cache", self.kept_cache, dirs_exist_ok=True)
        self.folder.cleanup()


def _environment(home: str) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in ("SYSTEMROOT", "OPENBLAS_CORETYPE") if name in os.environ}
    return (
        inherited
        | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
        | dict.fromkeys(["XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "MPLCONFIGDIR"], f"{home}/cache")
        | dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], home)
        | {"PATH": os.defpath, "MPLBACKEND": "agg", "PYTHONBREAKPOINT": "0"}
        | {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8:replace"}  # as in Jupyter, on any system
    )


def _hand_over(scratch: Path) -> int:
    """Give the folder to a user number that no account has, and so no other process."""
    import pwd

    taken = {account.pw_uid for account in pwd.getpwall()}
    user = secrets.choice([number for number in range(40_000, 60_000) if number not in taken])
    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, user, user)
    scratch.chmod(0o711)
    return user


def _bytes_in(scratch: Path) -> int:
    total = 0
    for folder, _, names in os.walk(scratch):
        for name in names:
            with suppress(OSError):
                total += os.lstat(Path(folder, name)).st_size
    return total


def _reply(line: bytes, token: str, seconds: float) -> Reply:
    with suppress(ValueError, TypeError):
        echoed, outcome, detail, returned = json.loads(line)
        if echoed == token and (outcome in ("passed", NOT_ALLOWED) or hasattr(builtins, outcome)):
            return Reply(outcome=outcome, detail=str(detail), answer_returned=bool(returned), seconds=seconds)
    return Reply(outcome=CRASHED, seconds=seconds)
