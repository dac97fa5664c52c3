"""What pyproject.toml can't state: the version, which stands in Cargo.toml, and the notices of the linked crates."""

import json
import subprocess
import sys
from pathlib import Path

from setuptools import setup


def output(*command: str) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


linked = ["--package=cmodel", "--package=cmodel-python", "--no-default-features", "--features=cmodel/huub"]
notices = output(sys.executable, "scripts/notices.py", *linked)
Path("THIRD-PARTY-NOTICES.txt").write_bytes(notices)
workspace = json.loads(output("cargo", "metadata", "--no-deps", "--format-version=1"))
setup(version=workspace["packages"][0]["version"])
