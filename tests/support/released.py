"""The code of a released version, from the repository's history."""

import io
import subprocess
import tarfile

import pytest

from tests.support.site import ROOT

VERSION_1 = "2ddfc88"


def unpack_release(commit, folder):
    command = ["git", "archive", commit, "forecasting", "tournament", "templates"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"This checkout's history does not reach {commit}.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    return folder
