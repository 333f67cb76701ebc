# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Gives each test a simulated InfiniBand fabric, in the state in which it started.

Copy this file to your tests folder. The options of `madlab run` choose the fabric:

    @pytest.mark.fabric("-f", "cluster.topo", "--sm")
    def test_something(fabric): ...

A path is relative to the folder of the test's file.
"""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

TIMEOUT_SECONDS = 120


class Fabric:
    """A private fabric. It ends with close(), or with this process."""

    def __init__(self, options: Sequence[str], folder: Path) -> None:
        hold = 'echo "$MADLAB_FABRIC" && exec cat'
        self._holder = subprocess.Popen(
            ["madlab", "run", *options, "--", "sh", "-c", hold],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
        )
        assert self._holder.stdout
        self._path = self._holder.stdout.readline().rstrip("\n")
        if not self._path:
            self.close()
            raise RuntimeError(f"madlab could not start a fabric with {list(options)}")

    def close(self) -> None:
        self._holder.communicate(timeout=TIMEOUT_SECONDS)

    def command(self, *words: str, host: str | None = None) -> list[str]:
        """The command line that runs a program on the fabric, for subprocess.Popen."""
        place = ["-n", host] if host else []
        return self._madlab("run", *place, "--", *words)

    def run(
        self, *words: str, host: str | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Runs a program on a host or an adapter. The caller checks its status."""
        return self._finish(self.command(*words, host=host))

    def ctl(self, *words: str) -> str:
        """Runs `madlab ctl`, and returns what it printed."""
        result = self._finish(self._madlab("ctl", *words))
        if result.returncode:
            raise RuntimeError(result.stderr.strip())
        return result.stdout.rstrip("\n")

    def hosts(self) -> list[str]:
        return self.ctl("hosts").splitlines()

    def _madlab(self, *words: str) -> list[str]:
        return ["env", f"MADLAB_FABRIC={self._path}", "madlab", *words]

    @staticmethod
    def _finish(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="backslashreplace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )


Fabrics = dict[tuple[Path, tuple[str, ...]], Fabric]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "fabric(*options): the options of `madlab run`")


@pytest.fixture(scope="session")
def started_fabrics() -> Iterator[Fabrics]:
    fabrics: Fabrics = {}
    yield fabrics
    for started in fabrics.values():
        started.close()


@pytest.fixture
def fabric(request: pytest.FixtureRequest, started_fabrics: Fabrics) -> Fabric:
    """Tests with the same options share one fabric, which is reset between them."""
    marker = request.node.get_closest_marker("fabric")
    options = tuple(os.fspath(word) for word in marker.args) if marker else ()
    key = (request.path.parent, options)
    if key in started_fabrics:
        started_fabrics[key].ctl("reset")
    else:
        started_fabrics[key] = Fabric(options, request.path.parent)
    return started_fabrics[key]
