"""Child processes that log to a file and are only ever stopped by their own pid."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    """A loopback port that was free a moment ago, for servers that cannot pick their own."""
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def run(command: Sequence[object], **popen_options) -> str:
    """Runs a command to its end and returns its output, which a failure also reports."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **popen_options
    )
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


class Process:
    """A running server. Its stderr goes to `log`, as does stdout unless `stdout` names a file."""

    def __init__(
        self, command: Sequence[object], log: Path, stdout: Path | None = None, **popen_options
    ):
        self._name = Path(str(command[0])).name
        self._log = log
        with log.open("ab") as errors, (stdout or log).open("ab") as output:
            self._child = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                **popen_options,
            )

    @property
    def pid(self) -> int:
        return self._child.pid

    def is_running(self) -> bool:
        return self._child.poll() is None

    def log_tail(self) -> str:
        return self._log.read_text(errors="replace")[-8000:]

    def wait_until(self, is_ready: Callable[[], object], timeout: float = 120) -> None:
        """Polls `is_ready`. If the process dies or time runs out, raises and leaves it stopped."""
        deadline = time.monotonic() + timeout
        pause = 0.005
        try:
            while not is_ready():
                if not self.is_running():
                    raise self._failure(f"exited with {self._child.returncode} while starting")
                if time.monotonic() > deadline:
                    raise self._failure(f"was not ready after {timeout} s")
                time.sleep(pause)
                pause = min(pause * 1.5, 0.5)
        except BaseException:
            self.stop(signal.SIGKILL)
            raise

    def stop(self, how: signal.Signals = signal.SIGTERM, timeout: float = 60) -> int:
        """Returns the exit code, negative for a signal. A process that lingers is killed."""
        self._child.send_signal(how)
        try:
            return self._child.wait(timeout)
        except subprocess.TimeoutExpired:
            self._child.kill()
            return self._child.wait()

    def _failure(self, what: str) -> RuntimeError:
        return RuntimeError(f"{self._name} {what}. End of {self._log}:\n{self.log_tail()}")
