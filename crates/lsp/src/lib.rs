//! The language server. Internal to `cmodel`: nothing here is a stable interface.
//!
//! It knows a document in two ways. The `outline` has the names and their scopes: it is quick, and no half-typed line
//! stops it. The `analysis` reads the file as the command does, on a thread of its own, for errors, types and shapes.

mod analysis;
mod completion;
mod cursor;
mod document;
mod hover;
mod keys;
mod outline;
mod rename;
mod server;
#[cfg(test)]
mod tests;
mod text;

pub use server::serve;
