//! An open document: its text, its outline, and the analysis that may still be under way.

use crate::analysis::Findings;
use crate::outline::{Declaration, Outline};
use crate::text::Text;
use cmodel_model::{Summary, Symbol};
use cmodel_work::Interrupt;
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
    /// From the last text that had any. A text that is no YAML has none.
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
        let earlier_symbols = earlier.map_or(Vec::new(), |earlier| {
            earlier.findings_within(Duration::ZERO);
            earlier.known_symbols().to_vec()
        });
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

    fn known_symbols(&self) -> &[Symbol] {
        let current = self.findings.get().map(|findings| &findings.symbols);
        current.filter(|symbols| !symbols.is_empty()).unwrap_or(&self.earlier_symbols)
    }

    pub fn symbols(&self) -> &[Symbol] {
        if self.earlier_symbols.is_empty() {
            self.findings_within(PATIENCE);
        }
        self.findings_within(Duration::ZERO);
        self.known_symbols()
    }

    /// The type and shape of a name. Those of an earlier text are matched by the name alone, since places have moved.
    pub fn summary(&self, declaration: &Declaration) -> Option<&Summary> {
        self.findings_within(PATIENCE);
        let namesakes = self.known_symbols().iter().filter(|symbol| symbol.name == declaration.name);
        namesakes.min_by_key(|symbol| symbol.span.start.abs_diff(declaration.span.start))?.summary.as_ref()
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
