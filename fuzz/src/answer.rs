//! Any bytes, as an answer to a file of each kind.
#![no_main]

use cmodel::{Options, Puzzle, Source};
use std::sync::LazyLock;

static PUZZLES: LazyLock<[Puzzle; 5]> = LazyLock::new(|| {
    let files = [
        include_str!("../../models/q3.yaml"),
        include_str!("../../models/river.yaml"),
        include_str!("../../models/hanoi.yaml"),
        include_str!("../../models/bridge_and_torch.yaml"),
        include_str!("../../models/zebra.yaml"),
    ];
    files.map(|text| cmodel_fuzz::read("fuzz", text.as_bytes()).expect("the gallery reads"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for puzzle in &*PUZZLES {
        if let Err(error) = puzzle.check(&Source::new("answer", bytes), &Options::new()) {
            cmodel_fuzz::expect_refusal(&error);
        }
    }
});
