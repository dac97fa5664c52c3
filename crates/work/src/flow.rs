//! Handing results on one by one, for as long as their taker wants more.

use crate::stop::Result;
use std::ops::ControlFlow;

/// `Break` says that the taker has had enough. A listing that returns `Continue` has run to its end.
pub type Flow = ControlFlow<()>;

pub const GO_ON: Result<Flow> = Ok(ControlFlow::Continue(()));
pub const ENOUGH: Result<Flow> = Ok(ControlFlow::Break(()));

pub type Sink<'a, T> = &'a mut dyn FnMut(&T) -> Result<Flow>;

/// Like `?` for a `Result<Flow>`: returns from the function if there was a stop, or if the taker has had enough.
#[macro_export]
macro_rules! proceed {
    ($flow:expr) => {
        if $flow?.is_break() {
            return $crate::ENOUGH;
        }
    };
}
