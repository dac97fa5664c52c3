//! Any bytes, as an answer to a file of each kind.
#![no_main]

use cmodel::answer::{answers, judge};
use cmodel::render::rules;
use cmodel_model::{Puzzle, source::Sources, yaml};
use std::sync::LazyLock;

static PUZZLES: LazyLock<[Puzzle; 5]> = LazyLock::new(|| {
    let files = [
        include_str!("../../models/q3.yaml"),
        include_str!("../../models/river.yaml"),
        include_str!("../../models/hanoi.yaml"),
        include_str!("../../models/bridge_and_torch.yaml"),
        include_str!("../../models/zebra.yaml"),
    ];
    files.map(|text| cmodel_fuzz::read(text.as_bytes()).expect("the gallery reads"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for puzzle in &*PUZZLES {
        let mut sources = Sources::default();
        match yaml::text::add_file(&mut sources, "answer", bytes).and_then(|file| answers(puzzle, &sources, file)) {
            Err(fault) => drop(fault.render(&sources)),
            Ok(all) => all.iter().for_each(|answer| {
                let judgement = judge(puzzle, answer, &Default::default()).expect("these puzzles are small");
                rules::judgement_text(puzzle, Default::default(), &judgement);
            }),
        }
    }
});
