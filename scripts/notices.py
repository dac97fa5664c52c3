"""Prints the licence notices of all that a build holds: notices.py FLAG_FOR_CARGO_TREE..."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A crate that compiles a library, as pindakaas-cadical does CaDiCaL, has its notice in a folder of its own.
PATTERNS = ("LICEN[SC]E*", "COPYING*", "NOTICE*", "*/LICENSE", "vendor/*/LICENSE")


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments], cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def notices(flags: list[str]) -> str:
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *flags)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    parts = []
    for package in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if (package["name"], f"v{package['version']}") not in linked or package["source"] is None:
            continue
        parts.append(f"==== {package['name']} {package['version']}: {package['license']}")
        # The Mozilla Public License asks that users be told where the source is.
        if package["repository"]:
            parts.append(f"Its source is at {package['repository']}")
        folder = Path(package["manifest_path"]).parent
        for notice in (path for pattern in PATTERNS for path in sorted(folder.glob(pattern)) if path.is_file()):
            parts.append(f"---- {notice.relative_to(folder)}")
            parts.append(notice.read_text(encoding="utf-8", errors="replace"))
        if package["name"] == "z3-sys":
            parts.append("---- libz3")
            parts.append((ROOT / "scripts/Z3-NOTICE.txt").read_text(encoding="utf-8"))
    return "\n\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(notices(sys.argv[1:]).encode())
