//! Tells the page how far a long request has got, a few times a second.

use crate::protocol::News;
use std::cell::RefCell;

type Reporter = Box<dyn Fn() -> News>;

thread_local! {
    static REPORTER: RefCell<Option<Reporter>> = const { RefCell::new(None) };
}

/// Does some work, during which `report` gives the news.
pub fn during<T>(report: impl Fn() -> News + 'static, work: impl FnOnce() -> T) -> T {
    #[cfg(target_family = "wasm")]
    cmodel::support::HEARTBEAT.get_or_init(|| host::beat);
    REPORTER.set(Some(Box::new(report)));
    let result = work();
    REPORTER.set(None);
    result
}

#[cfg(target_family = "wasm")]
mod host {
    use std::cell::Cell;

    /// Asking the page for the time costs about as much as so many beats.
    const BEATS_PER_QUESTION: u32 = 32;

    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        safe fn wants_news() -> bool;
        safe fn tell(text: *const u8, length: usize);
    }

    thread_local! {
        static BEATS: Cell<u32> = const { Cell::new(0) };
    }

    pub fn beat() {
        if BEATS.replace(BEATS.get().wrapping_add(1)).is_multiple_of(BEATS_PER_QUESTION) && wants_news() {
            // It is taken out meanwhile, so that a beat within it finds nothing to do.
            let Some(report) = super::REPORTER.take() else { return };
            let news = serde_json::to_vec(&report()).unwrap_or_default();
            tell(news.as_ptr(), news.len());
            super::REPORTER.set(Some(report));
        }
    }
}
