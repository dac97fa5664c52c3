"""How soon the language server answers after a keystroke, as the editor sees it."""

import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measure import CMODEL, ROOT, Data

URI = "file:///model.yaml"
ROUNDS = 15
DIAGNOSTICS = "publishDiagnostics"
QUESTIONS = [DIAGNOSTICS, "completion", "hover", "references", "rename"]


class Editor:
    def __init__(self) -> None:
        self.server = subprocess.Popen([CMODEL, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.send({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
        self.receive()
        self.send({"method": "initialized", "params": {}})

    def send(self, message: Data) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Data:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split()[1])
        self.server.stdout.readline()
        message: Data = json.loads(self.server.stdout.read(length))
        return message

    def wait_after_change(self, text: str, question: str, position: Data) -> float:
        """The seconds from a change of the text to the answer of a question that is asked at once."""
        document = {"uri": URI, "version": 1}
        started = time.perf_counter()
        self.send({"method": "textDocument/didChange", "params": {"textDocument": document, "contentChanges": [{"text": text}]}})
        if question != DIAGNOSTICS:
            params = {"textDocument": document, "position": position, "context": {"includeDeclaration": True}, "newName": "other"}
            self.send({"id": 1, "method": f"textDocument/{question}", "params": params})
        waited = {}
        for _ in {question, DIAGNOSTICS}:
            message = self.receive()
            assert message.get("result") or message.get("method"), message
            waited[question if "id" in message else DIAGNOSTICS] = time.perf_counter() - started
        return waited[question]


def last_use_of_first_variable(text: str) -> Data:
    name = re.findall(r"(?m)^(?:variables|state):\n(?: *#.*\n)* +(\w+):", text)[0]
    lines = text[: list(re.finditer(rf"\b{name}\[", text))[-1].start()].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1])}


def editing() -> Iterator[str]:
    editor = Editor()
    gallery = {path: path.read_text(encoding="utf-8") for path in sorted((ROOT / "models").glob("*.yaml"))}

    def milliseconds(path: Path, question: str) -> float:
        position = {} if question == DIAGNOSTICS else last_use_of_first_variable(gallery[path])
        return 1000 * statistics.median(editor.wait_after_change(gallery[path], question, position) for _ in range(ROUNDS))

    reading = {path: milliseconds(path, DIAGNOSTICS) for path in gallery}
    largest = max(gallery, key=lambda path: len(gallery[path]))
    slowest = max(gallery, key=reading.__getitem__)
    yield "| file | diagnostics | completion | hover | references | rename |"
    yield "|---|--:|--:|--:|--:|--:|"
    for path, why in [(largest, "the largest"), (slowest, "the slowest to read")]:
        yield f"| {path.name}, {why} | " + " | ".join(f"{milliseconds(path, question):.1f} ms" for question in QUESTIONS) + " |"
    editor.server.kill()
