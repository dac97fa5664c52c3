//! An open document: its text, its outline, and the analysis that may still be under way.

use crate::analysis::Findings;
use crate::outline::{Declaration, Outline};
use crate::text::Text;
use cmodel_model::{Summary, Symbol};
use cmodel_work::Interrupt;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// How long a hover or a completion waits for the analysis, before it makes do with that of an earlier text.
const PATIENCE: Duration = Duration::from_millis(250);

pub struct Document {
    pub text: Arc<Text>,
    outline: OnceCell<Outline>,
    /// Stops the analysis once the text has changed.
    interrupt: Interrupt,
    pending: Receiver<Findings>,
    findings: OnceCell<Findings>,
    /// Those that were known before the last change.
    earlier_symbols: Vec<Symbol>,
}

/// What the analysis of a document needs.
pub struct Order {
    pub text: Arc<Text>,
    pub interrupt: Interrupt,
    pub reply: Sender<Findings>,
}

impl Document {
    /// `earlier` is the same document before this change.
    pub fn new(typed: String, earlier: Option<Document>) -> (Document, Order) {
        let earlier_symbols =
            earlier.map_or(Vec::new(), |earlier| earlier.known_symbols().into_iter().cloned().collect());
        let text = Arc::new(Text::new(typed));
        let interrupt = Interrupt::default();
        let (reply, pending) = mpsc::channel();
        let order = Order { text: text.clone(), interrupt: interrupt.clone(), reply };
        (
            Document { text, outline: OnceCell::new(), interrupt, pending, findings: OnceCell::new(), earlier_symbols },
            order,
        )
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(&self.text))
    }

    pub fn findings_within(&self, patience: Duration) -> Option<&Findings> {
        self.findings.get().or_else(|| {
            let findings = self.pending.recv_timeout(patience).ok()?;
            Some(self.findings.get_or_init(|| findings))
        })
    }

    /// An error can keep the reader from reaching some declarations, so those of earlier texts stand in for them.
    fn known_symbols(&self) -> Vec<&Symbol> {
        let findings = self.findings_within(Duration::ZERO);
        let mut symbols = Vec::from_iter(findings.iter().flat_map(|findings| &findings.symbols));
        if findings.is_none_or(|findings| findings.meaning.is_none()) {
            let reached: FxHashSet<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
            symbols.extend(self.earlier_symbols.iter().filter(|symbol| !reached.contains(symbol.name.as_str())));
        }
        symbols
    }

    /// It waits only for a document's first analysis.
    pub fn symbols(&self) -> Vec<&Symbol> {
        if self.earlier_symbols.is_empty() {
            self.findings_within(PATIENCE);
        }
        self.known_symbols()
    }

    /// The type and shape of a name. Those of an earlier text are matched by the name alone, since places have moved.
    pub fn summary(&self, declaration: &Declaration) -> Option<&Summary> {
        self.findings_within(PATIENCE);
        let namesakes = self.known_symbols().into_iter().filter(|symbol| symbol.name == declaration.name);
        namesakes.min_by_key(|symbol| symbol.span.start.abs_diff(declaration.span.start))?.summary.as_ref()
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
