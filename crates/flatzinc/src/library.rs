//! The MiniZinc library, which passes on whole every global that the typed model has.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$((concat!($name, ".mzn"), include_str!(concat!("../mznlib/", $name, ".mzn")))),*]
    };
}

/// The name and the text of each file.
pub const FILES: &[(&str, &str)] = &files![
    "cmodel_graphs",
    "fzn_all_different_int",
    "fzn_all_different_int_reif",
    "fzn_alldifferent_except_0",
    "fzn_circuit",
    "fzn_circuit_reif",
    "fzn_connected",
    "fzn_cumulative",
    "fzn_disjunctive",
    "fzn_disjunctive_strict",
    "fzn_lex_less_bool",
    "fzn_lex_less_int",
    "fzn_lex_lesseq_bool",
    "fzn_lex_lesseq_bool_reif",
    "fzn_lex_lesseq_int",
    "fzn_lex_lesseq_int_reif",
    "fzn_path_enum",
    "fzn_path_int",
    "fzn_regular",
    "fzn_regular_nfa",
    "fzn_regular_reif",
    "fzn_regular_set",
    "fzn_regular_set_reif",
    "fzn_subcircuit",
    "fzn_subcircuit_reif",
    "fzn_table_bool",
    "fzn_table_bool_reif",
    "fzn_table_int",
    "fzn_table_int_reif",
    "fzn_tree_enum",
    "fzn_tree_int",
    "redefinitions-2.0",
    "redefinitions-2.2.1",
    "redefinitions",
];

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_is_listed() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/mznlib")).unwrap();
        assert_eq!(folder.count(), super::FILES.len());
    }
}
