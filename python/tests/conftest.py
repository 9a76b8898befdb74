"""CTest puts the programs on the PATH, and the package on the PYTHONPATH."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(command):
    return subprocess.run(command, shell=True, check=True, text=True, stdout=subprocess.PIPE).stdout


def python(*arguments):
    return shell(" ".join([sys.executable, *map(str, arguments)]))


def interrupt(work):
    """Sends Ctrl-C from another thread, which can only run if the work lets go of the GIL."""

    def send():
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    sender = threading.Thread(target=send)
    sender.start()
    with pytest.raises(KeyboardInterrupt):
        work()
    sender.join()
    signal.signal(signal.SIGINT, usual)
