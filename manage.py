#!/usr/bin/env python3
"""The `truecast` command in a checkout. It installs what it needs into .venv on first use.

`python3 manage.py test [PYTEST ARGUMENTS]` runs the tests.
"""

import importlib.metadata
import os
import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def requirements(testing: bool) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras: list[str] = project["optional-dependencies"]["test"] if testing else []
    return (ROOT / "requirements.txt").read_text().splitlines() + extras


def is_installed(requirement: str) -> bool:
    """One that only some platforms need may be missing."""
    return ";" in requirement or any(
        importlib.metadata.distributions(name=re.split(r"[^\w-]", requirement)[0])
    )


def prepare_venv(needed: list[str], testing: bool) -> None:
    """It installs the checkout itself too, so that .venv has the `truecast` command."""
    stamp = VENV / "installed.txt"
    if stamp.exists() and set(needed) <= set(stamp.read_text().splitlines()):
        return
    print("Installing what Truecast needs into .venv (once) ...", file=sys.stderr)
    if not stamp.exists():
        venv.create(VENV, with_pip=True)
    install = [
        str(VENV_PYTHON),
        "-m",
        "pip",
        "install",
        "-q",
        "--prefer-binary",  # some platforms have wheels only of older releases
        "--disable-pip-version-check",
        "--editable",
        f"{ROOT}[test]" if testing else str(ROOT),
    ]
    if subprocess.call(install, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    stamp.write_text("\n".join(needed))
    print(f"The truecast command is now in {VENV_PYTHON.parent}", file=sys.stderr)


def main() -> None:
    testing = sys.argv[1:2] == ["test"]
    needed = requirements(testing)
    python = sys.executable
    if not all(map(is_installed, needed)):
        prepare_venv(needed, testing)
        python = str(VENV_PYTHON)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    if testing:
        os.chdir(ROOT)
        command = [python, "-m", "pytest", *sys.argv[2:]]
    else:
        command = [python, "-m", "tournament", *sys.argv[1:]]
    if os.name == "nt":  # exec there returns to the prompt while the command still runs
        sys.exit(subprocess.call(command))
    os.execv(python, command)


if __name__ == "__main__":
    main()
