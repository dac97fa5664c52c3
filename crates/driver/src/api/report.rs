//! What every result can be shown as.

use crate::backend::Backend;
use cmodel_model::json::line;
use cmodel_render::documents::Confirmed;
use serde::Serialize;

/// A result as the command prints it. Every report also displays as its text without colour.
pub trait Report {
    /// Lines, each with its line break. With `colour`, they have a terminal's escape codes.
    fn to_text(&self, colour: bool) -> String;

    /// One JSON object, on one line.
    fn to_json(&self) -> String;
}

macro_rules! display_as_text {
    ($report:ty) => {
        impl std::fmt::Display for $report {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(self.to_text(false).trim_end())
            }
        }

        impl std::fmt::Debug for $report {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(&self.to_json())
            }
        }
    };
}

pub(super) use display_as_text;

/// A result's JSON as one line, with who has confirmed its claims.
pub(super) fn confirmed_line(result: impl Serialize, confirmed_by: Option<Backend>) -> String {
    line(&Confirmed { result, confirmed_by: confirmed_by.map(Backend::name) })
}
