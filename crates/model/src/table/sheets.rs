//! Which sheet of a workbook is meant.

use super::cells::head_key;
use crate::diagnostic::{Result, error};
use crate::source::Span;

pub struct Listed {
    pub name: String,
    pub is_hidden: bool,
}

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// As in `BOOK.xlsx#Sheet`.
    pub sheet: Option<&'a str>,
    pub param: Option<super::Param<'a>>,
}

/// The sheets with just this name, or else those whose names differ only in letter case and spacing.
pub fn called<'a>(listed: &'a [Listed], name: &str) -> Vec<&'a Listed> {
    match listed.iter().find(|sheet| sheet.name == name) {
        Some(exact) => vec![exact],
        None => listed.iter().filter(|sheet| head_key(&sheet.name) == head_key(name)).collect(),
    }
}

/// The sheet that is named after `#`; or else the one with the param's name; or else all that are not hidden.
pub fn candidates<'a>(listed: &'a [Listed], wanted: Wanted, file: &str, start: Span) -> Result<Vec<&'a str>> {
    let named = wanted.sheet.or(wanted.param.map(|param| param.name)).map_or(Vec::new(), |name| called(listed, name));
    let mut found = match wanted.sheet {
        Some(name) if named.is_empty() => {
            let all = super::name_list(listed.iter().map(|sheet| sheet.name.as_str()));
            return Err(error(start, format!("the workbook has no sheet `{name}`")).help(format!("it has {all}")));
        }
        Some(_) => return Ok(named.iter().map(|sheet| sheet.name.as_str()).collect()),
        None if named.is_empty() => listed.iter().collect(),
        None => named,
    };
    let Some(first) = found.first().map(|sheet| sheet.name.as_str()) else {
        return Err(error(start, "the workbook has no sheet").help("save it again, as .xlsx or as \"CSV UTF-8\""));
    };
    found.retain(|sheet| !sheet.is_hidden);
    if found.is_empty() {
        let all = super::name_list(listed.iter().map(|sheet| sheet.name.as_str()));
        return Err(error(start, format!("the sheet `{first}` is hidden, so it may be out of date"))
            .help(format!("name the one to read, as in `{file}#{first}`; the workbook has {all}")));
    }
    Ok(found.iter().map(|sheet| sheet.name.as_str()).collect())
}
