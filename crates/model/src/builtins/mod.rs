//! The built-in functions: finding one by its name, and the words about it.

mod table;

pub use table::{BUILTINS, Builtin, Function};

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Builtin> {
        static BY_NAME: LazyLock<FxHashMap<&str, &Builtin>> =
            LazyLock::new(|| BUILTINS.iter().map(|builtin| (builtin.name(), builtin)).collect());
        BY_NAME.get(name).copied()
    }

    /// Its entry in the manual, in Markdown. An editor shows the same.
    pub fn manual_entry(&self) -> String {
        let examples = self.examples.iter().map(|(expression, value)| format!("- `{expression}` is `{value}`.\n"));
        format!("{}\n\n{}\n\n{}", self.usage(), self.help, examples.collect::<String>())
    }

    pub fn name(&self) -> &'static str {
        self.forms[0].split_once('(').map_or(self.forms[0], |(name, _)| name)
    }

    /// The forms, each as code, with "or" before the last.
    pub fn usage(&self) -> String {
        match self.forms {
            [first @ .., last] if !first.is_empty() => format!("`{}` or `{last}`", first.join("`, `")),
            forms => format!("`{}`", forms.concat()),
        }
    }
}

/// Advice on a function that other languages have.
pub fn stranger(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write a range as `1..n`, which includes both ends",
        "forall" => "write `all(... for i in 1..n)`",
        "exists" => "write `any(... for i in 1..n)`",
        "alldiff" => "write `all_different`",
        "set" | "nvalue" => "for the number of different values write `distinct(xs)`",
        "int" | "bool2int" => "leave it out: true and false count as 1 and 0",
        "pow" => "write `x ** k`",
        "zip" | "enumerate" => "loop over the indices: `for i in 1..len(xs)`",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_function() {
        let entry = |builtin: &Builtin| format!("\n## {}\n\n{}", builtin.name(), builtin.manual_entry());
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/functions.md");
        let page = std::fs::read_to_string(path).unwrap();
        let introduction = page.split("\n## ").next().unwrap();
        let expected = introduction.to_owned() + &BUILTINS.iter().map(entry).collect::<String>();
        if std::env::var_os("CMODEL_BLESS").is_some() {
            std::fs::write(path, expected).unwrap();
        } else {
            assert!(page == expected, "run the tests with CMODEL_BLESS=1 to write docs/functions.md");
        }
    }

    #[test]
    fn each_function_has_an_example_that_calls_it() {
        for builtin in BUILTINS {
            let call = format!("{}(", builtin.name());
            assert!(builtin.examples.iter().any(|(expression, _)| expression.contains(&call)), "{call}");
        }
    }

    #[test]
    fn each_name_is_listed_once_and_starts_every_form() {
        for builtin in BUILTINS {
            assert_eq!(Builtin::named(builtin.name()).map(|found| found.help), Some(builtin.help));
            assert!(builtin.forms.iter().all(|form| form.starts_with(&format!("{}(", builtin.name()))));
        }
    }
}
