"""Runs one puzzle's plain search on the params of its model: plainly.py NAME PARAMS.json"""

import json
import sys
from pathlib import Path

import puzzles
import shortest

search = getattr(shortest, sys.argv[1], None) or getattr(puzzles, sys.argv[1])
params = json.loads(Path(sys.argv[2]).read_text())
print(search(*(params[name] for name in search.__code__.co_varnames[: search.__code__.co_argcount])))
