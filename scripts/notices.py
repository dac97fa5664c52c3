"""Prints the licence notices of all that a binary holds: notices.py CARGO_FLAG..."""

import json
import subprocess
import sys
from pathlib import Path


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, *sys.argv[1:]], stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    linked = {tuple(line.split()[:2]) for line in cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none").splitlines()}
    for package in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if (package["name"], f"v{package['version']}") not in linked or package["source"] is None:
            continue
        print(f"==== {package['name']} {package['version']}: {package['license']}\n")
        folder = Path(package["manifest_path"]).parent
        # A crate that compiles a library, as pindakaas-cadical does CaDiCaL, has its notice in a folder of its own.
        for pattern in ("LICEN[SC]E*", "COPYING*", "NOTICE*", "*/LICENSE", "vendor/*/LICENSE"):
            for notice in sorted(path for path in folder.glob(pattern) if path.is_file()):
                print(f"---- {notice.relative_to(folder)}\n\n{notice.read_text(encoding='utf-8', errors='replace')}")
        if package["name"] == "z3-sys":
            print(f"---- libz3\n\n{Path(__file__).with_name('Z3-NOTICE.txt').read_text(encoding='utf-8')}")


if __name__ == "__main__":
    main()
