"""Runs `arena` in a fork of a process that has imported it, which halves a server's start."""

import multiprocessing
import os
import subprocess
import sys
from unittest import mock

IMPORTED = ["app.cli.service", "app.cli.startup", "app.processes"]


def _arena(arguments, environment, log):
    from app.cli import main

    os.environ.clear()
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), stream)
    sys.argv = ["arena", *arguments]
    main()


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, environment, log):
        log.touch()
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(IMPORTED)
        self._process = forks.Process(target=_arena, args=(arguments, environment, log))
        # The first one starts the fork server, whose imports read the environment.
        with mock.patch.dict(os.environ, environment, clear=True):
            self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def wait(self, timeout):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("arena", timeout)
        return self.poll()
