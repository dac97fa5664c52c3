//! The means of showing values as text, JSON and SVG. Users' text is escaped for each.

pub mod figure;
pub mod grids;
pub mod html;
pub mod json;
pub mod picture;
pub mod text;
pub mod values;
