//! The protocol: messages in, answers out. Requests are answered in order, while a second thread analyses.

use crate::document::{Document, Order};
use crate::{analysis, completion, hover, rename};
use cmodel_work::Wording;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, CompletionResponse, GotoDefinitionResponse, InitializeResult, Location, OneOf,
    PrepareRenameResponse, PublishDiagnosticsParams, RenameOptions, ServerCapabilities, ServerInfo,
    TextDocumentPositionParams, TextDocumentSyncKind, TextEdit, Uri, WorkspaceEdit,
};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

/// Enough for the most deeply nested expression that the limits allow.
const STACK_BYTES: usize = 16 << 20;

type Failure = Box<dyn Error + Send + Sync>;

/// Why a request has no answer.
type Refusal = (ErrorCode, String);

/// Diagnostics to publish. One thread publishes them all, so an earlier text's never follow a later one's.
struct Job {
    uri: Uri,
    /// The document's version, and what to analyse. A closed document has neither, and loses its diagnostics.
    order: Option<(i32, Order)>,
}

/// Serves one editor on standard input and output. It is an error if the editor leaves without asking for a shutdown.
pub fn serve(wording: Wording) -> Result<(), Failure> {
    let (connection, io_threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    connection.initialize_finish(id, json!(introduction()))?;
    let (jobs, queue) = mpsc::channel();
    let with_stack = || thread::Builder::new().stack_size(STACK_BYTES);
    thread::scope(|scope| -> Result<(), Failure> {
        let connection = &connection;
        with_stack().spawn_scoped(scope, move || publish_diagnostics(queue, connection, wording))?;
        let server = Server { documents: FxHashMap::default(), jobs };
        with_stack().spawn_scoped(scope, move || server.run(connection))?.join().map_err(|_| "the server failed")?
    })?;
    drop(connection);
    Ok(io_threads.join()?)
}

fn introduction() -> InitializeResult {
    let completion = CompletionOptions { trigger_characters: Some(vec![".".to_owned()]), ..Default::default() };
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        ..ServerCapabilities::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    InitializeResult { capabilities, server_info: Some(ServerInfo { name: "cmodel".to_owned(), version }) }
}

fn publish_diagnostics(queue: Receiver<Job>, connection: &Connection, wording: Wording) {
    for Job { uri, order } in queue {
        let mut published = PublishDiagnosticsParams::new(uri, Vec::new(), None);
        if let Some((version, Order { text, interrupt, reply })) = order {
            let analyse = AssertUnwindSafe(|| analysis::analyse(&text.typed, &interrupt));
            let Ok(Some(findings)) = catch_unwind(analyse) else { continue };
            published.version = Some(version);
            published.diagnostics =
                findings.diagnostics.iter().map(|own| analysis::published(own, &text, wording)).collect();
            // The document is gone if a later text has replaced it.
            if reply.send(findings).is_err() {
                continue;
            }
        }
        let notification = Notification::new(notification::PublishDiagnostics::METHOD.to_owned(), published);
        if connection.sender.send(notification.into()).is_err() {
            return;
        }
    }
}

struct Server {
    /// By their URIs.
    documents: FxHashMap<String, Document>,
    jobs: Sender<Job>,
}

impl Server {
    fn run(mut self, connection: &Connection) -> Result<(), Failure> {
        for message in &connection.receiver {
            match message {
                Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
                Message::Request(request) => connection.sender.send(self.respond(request).into())?,
                // A notification that can't be read has no way to be refused.
                Message::Notification(notification) => _ = self.notice(notification),
                Message::Response(_) => {}
            }
        }
        Err("the editor left without asking for a shutdown".into())
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> Result<(), Failure> {
        match method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                let opened = serde_json::from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                self.replace(opened.uri, opened.version, opened.text)
            }
            notification::DidChangeTextDocument::METHOD => {
                let mut changed = serde_json::from_value::<lsp_types::DidChangeTextDocumentParams>(params)?;
                let whole = changed.content_changes.pop().ok_or("there is no change")?;
                self.replace(changed.text_document.uri, changed.text_document.version, whole.text)
            }
            notification::DidCloseTextDocument::METHOD => {
                let uri = serde_json::from_value::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.documents.remove(uri.as_str());
                Ok(self.jobs.send(Job { uri, order: None })?)
            }
            _ => Ok(()),
        }
    }

    fn replace(&mut self, uri: Uri, version: i32, text: String) -> Result<(), Failure> {
        let (document, order) = Document::new(text, self.documents.remove(uri.as_str()));
        self.documents.insert(uri.as_str().to_owned(), document);
        Ok(self.jobs.send(Job { uri, order: Some((version, order)) })?)
    }

    /// A panic fails this one request, and the editor keeps its server.
    fn respond(&self, Request { id, method, params }: Request) -> Response {
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)));
        match answer.unwrap_or_else(|_| Err((ErrorCode::InternalError, "This is a fault in cmodel.".to_owned()))) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn answer(&self, method: &str, params: Value) -> Result<Value, Refusal> {
        let answer: fn(&Question) -> Result<Value, String> = match method {
            request::Completion::METHOD => |question| Ok(json!(question.completions())),
            request::HoverRequest::METHOD => |question| Ok(json!(hover::hover(question.document, question.offset))),
            request::GotoDefinition::METHOD => |question| Ok(json!(question.definition())),
            request::References::METHOD => |question| Ok(json!(question.references())),
            request::PrepareRenameRequest::METHOD => |question| Ok(json!(question.name_to_rename()?)),
            request::Rename::METHOD => |question| Ok(json!(question.rename()?)),
            _ => return Err((ErrorCode::MethodNotFound, format!("cmodel does not answer `{method}`."))),
        };
        let place: TextDocumentPositionParams =
            serde_json::from_value(params.clone()).map_err(|fault| (ErrorCode::InvalidParams, fault.to_string()))?;
        let uri = place.text_document.uri;
        let Some(document) = self.documents.get(uri.as_str()) else { return Ok(Value::Null) };
        let question = Question { document, uri, offset: document.text.offset(place.position), params };
        answer(&question).map_err(|message| (ErrorCode::RequestFailed, message))
    }
}

/// A request about one place in a document.
struct Question<'a> {
    document: &'a Document,
    uri: Uri,
    offset: u32,
    params: Value,
}

impl Question<'_> {
    fn location(&self, span: cmodel_work::Span) -> Location {
        Location::new(self.uri.clone(), self.document.text.range(span))
    }

    fn completions(&self) -> CompletionResponse {
        completion::completions(self.document, self.offset).into()
    }

    fn definition(&self) -> Option<GotoDefinitionResponse> {
        let outline = self.document.outline();
        Some(self.location(outline.declaration_of(outline.mention_at(self.offset)?)?.span).into())
    }

    fn references(&self) -> Option<Vec<Location>> {
        let outline = self.document.outline();
        let with_declaration = self.params["context"]["includeDeclaration"] == true;
        let references = outline.references(outline.mention_at(self.offset)?);
        let wanted = references.filter(|mention| with_declaration || !outline.is_declaration(mention));
        Some(wanted.map(|mention| self.location(mention.span)).collect())
    }

    fn name_to_rename(&self) -> Result<PrepareRenameResponse, String> {
        let mention = rename::target(self.document.outline(), self.offset)?;
        Ok(PrepareRenameResponse::Range(self.document.text.range(mention.span)))
    }

    fn rename(&self) -> Result<WorkspaceEdit, String> {
        let new = self.params["newName"].as_str().unwrap_or_default();
        let spans = rename::rename(self.document, self.offset, new)?;
        let edits = spans.into_iter().map(|span| TextEdit::new(self.document.text.range(span), new.to_owned()));
        Ok(WorkspaceEdit::new([(self.uri.clone(), edits.collect())].into()))
    }
}
