//! How much of a solution an answer must give.

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Every variable.
    Whole,
    /// A variable may be left out, and `null` or an empty cell stands for any value.
    Partial,
    /// The same, and it may be from before the data changed: rows and members that are gone are passed over.
    Earlier,
}
