//! The unit of effort.

/// Effort, in units of a few nanoseconds. It is counted, not timed, so that every run takes the same course.
pub type Ticks = u64;

pub const UNLIMITED: Ticks = Ticks::MAX;
