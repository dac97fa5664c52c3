"""The language server, through a real client. $CMODEL names the command."""

import asyncio
import os
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

ROOT = Path(__file__).resolve().parents[2]
CMODEL = os.environ.get("CMODEL", str(ROOT / "target/release/cmodel"))
URI = "file:///nowhere/model.yaml"
DOCUMENT = types.TextDocumentIdentifier(URI)
MODEL = """\
enums:
  Colour: [red, grün]
params:
  n: 3
variables:
  paint: {shape: [n], domain: Colour}
constraints:
  - "😀 cell {i}": all(paint[i] != paint[i + 1] for i in 1..n - 1)
  - paint[1] == grün
"""

pytestmark = pytest.mark.asyncio


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(server_command=[CMODEL, "lsp", "--stdio"]), params=["visual-studio-code", "neovim"]
)
async def client(request, lsp_client: pytest_lsp.LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(capabilities=pytest_lsp.client_capabilities(request.param)))
    yield
    await lsp_client.shutdown_session()


async def diagnostics_after(client, send):
    published = asyncio.ensure_future(client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS))
    await asyncio.sleep(0)
    send()
    return list((await published).diagnostics)


async def opened(client, text):
    params = types.DidOpenTextDocumentParams(types.TextDocumentItem(URI, "yaml", 1, text))
    return await diagnostics_after(client, lambda: client.text_document_did_open(params))


def change(client, text, version=2):
    changes = [types.TextDocumentContentChangeWholeDocument(text)]
    client.text_document_did_change(types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, URI), changes))


def place(text, word):
    """Where the last such word starts, in UTF-16 units."""
    lines = text[: text.rindex(word)].split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


async def labels(client, position):
    return [item.label for item in await client.text_document_completion_async(types.CompletionParams(DOCUMENT, position))]


async def hovered(client, position):
    return (await client.text_document_hover_async(types.HoverParams(DOCUMENT, position))).contents.value


async def test_diagnostics_follow_the_text(client):
    assert await opened(client, MODEL) == []
    misspelt = MODEL.replace("!= paint", "!= piant")
    [error] = await diagnostics_after(client, lambda: change(client, misspelt))
    assert error.message == "unknown name `piant`\nhelp: did you mean `paint`?"
    assert (error.range.start, error.range.end.character) == (place(misspelt, "piant"), place(misspelt, "[i + 1]").character)
    closing = types.DidCloseTextDocumentParams(DOCUMENT)
    assert await diagnostics_after(client, lambda: client.text_document_did_close(closing)) == []


async def test_completion_needs_no_valid_yaml(client):
    await opened(client, MODEL + '  - "paint[2] == ')
    assert {"paint", "grün", "n", "all_different"} <= set(await labels(client, types.Position(9, 99)))
    change(client, MODEL + "min")
    assert "minimize" in await labels(client, types.Position(9, 3))


async def test_hover(client):
    await opened(client, MODEL)
    assert "an array of shape `[3]`, each a member of `Colour`" in await hovered(client, place(MODEL, "paint"))
    assert "All its arguments, flattened, are true." in await hovered(client, place(MODEL, "all("))


async def test_definition_and_references(client):
    await opened(client, MODEL)
    definition = await client.text_document_definition_async(types.DefinitionParams(DOCUMENT, place(MODEL, "i}")))
    assert definition.range.start == place(MODEL, "i in")
    for with_declaration, lines in [(True, [5, 7, 7, 8]), (False, [7, 7, 8])]:
        params = types.ReferenceParams(types.ReferenceContext(with_declaration), DOCUMENT, place(MODEL, "paint"))
        assert [found.range.start.line for found in await client.text_document_references_async(params)] == lines


async def test_rename(client):
    await opened(client, MODEL)
    edit = await client.text_document_rename_async(types.RenameParams(DOCUMENT, place(MODEL, "i in"), "at"))
    assert [one.range.start for one in edit.changes[URI]] == [place(MODEL, word) for word in ["i}", "i] !", "i + 1", "i in"]]
    with pytest.raises(JsonRpcException, match="declared twice"):
        await client.text_document_rename_async(types.RenameParams(DOCUMENT, place(MODEL, "paint"), "n"))
    with pytest.raises(JsonRpcException, match="built-in"):
        await client.text_document_prepare_rename_async(types.PrepareRenameParams(DOCUMENT, place(MODEL, "all(")))


async def test_a_file_can_be_typed_from_its_start_to_its_end(client):
    text = (ROOT / "models/roster.yaml").read_text(encoding="utf-8")
    await opened(client, "")
    for version, length in enumerate(range(0, len(text), 37), 2):
        change(client, text[:length], version)
        end = place(text[:length] + "§", "§")
        await labels(client, end)
        await client.text_document_hover_async(types.HoverParams(DOCUMENT, end))
    change(client, text, 10_000)
    assert "Nurse" in await hovered(client, place(text, "shift[n, d]"))


async def test_a_slow_model_holds_up_no_later_text(client):
    await opened(client, MODEL)
    change(client, "constraints: all(i + j + k > 0 for i in 1..999 for j in 1..999 for k in 1..999)")
    change(client, MODEL, 3)
    assert "`[3]`" in await hovered(client, place(MODEL, "paint"))
