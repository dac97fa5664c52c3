//! Lists and words.

use super::{cmodel, saved};

fn holds(condition: &str) -> bool {
    let ran = cmodel("count -", format!("variables: {{x: 0..0}}\nconstraints: \"{condition}\""));
    assert!(ran.stderr.is_empty() || ran.status < 2, "{condition}: {}", ran.stderr);
    ran.stdout.trim() == "1"
}

fn refusal(model: &str) -> String {
    let ran = cmodel("count -", model);
    assert_eq!(ran.status, 2, "{model}");
    ran.stderr
}

#[test]
fn lists_are_rearranged_and_summed_up() {
    for condition in [
        "[1, 2] + [] + (3..4) == [1, 2, 3, 4]",
        "reversed([[1, 2], [3, 4]]) == [[3, 4], [1, 2]]",
        "rotated([1, 2, 3]) == [2, 3, 1] and rotated([]) == []",
        "transposed([[1, 2, 3], [4, 5, 6]]) == [[1, 4], [2, 5], [3, 6]]",
        "turned([[1, 2, 3], [4, 5, 6]]) == [[4, 1], [5, 2], [6, 3]]",
        "around([[1, 2, 3], [4, 5, 6]], 1, 2) == [1, 3, 4, 5, 6]",
        "product([]) == 1 and product(-2, [3, 4]) == -24",
        "distinct([]) == 0 and distinct(5, x, [5, -100]) == 3",
        "index([[1, 2], [3, 4], [3, 4]], [3, 4]) == 2",
        "not index([1, 2], x) == 0 and not index([], x) != 0",
    ] {
        assert!(holds(condition), "{condition}");
    }
    assert!(!holds("turned([[1, 2], [3, 4]]) == transposed([[1, 2], [3, 4]])"));
}

/// A network that sorts every list of zeros and ones sorts every list.
#[test]
fn every_list_of_zeros_and_ones_is_sorted() {
    for length in 0..=13 {
        let model = format!(
            "variables: {{x: {{shape: [13], domain: 0..1}}}}\ndefine: {{xs: '[x[i] for i in 1..{length}]'}}\n\
             constraints: not increasing(sorted(xs)) or sum(sorted(xs)) != sum(xs)"
        );
        assert_eq!(cmodel("count -", model).stdout.trim(), "0", "{length}");
    }
}

const WORDS: &str = "enums: {Letter: [a, c, d, m, o, r, w]}\nparams: {list: {words: 'cord, word  a'}}\n\
                     variables: {word: {shape: [4], domain: Letter}}\nconstraints: word in list";

#[test]
fn a_list_of_words_is_read_as_people_save_it() {
    assert_eq!(cmodel("count -", WORDS).stdout.trim(), "2");
    for (name, text) in [
        ("lines.txt", "\u{feff}card\r\nWARM\r\n\r\nWard\r\ncard\r\ncocoa\r\n"),
        ("spaces.txt", "card warm\nward"),
        ("column.csv", "List\ncard\nwarm\nward\n"),
        ("columns.csv", "rank,list\n1,card\n2,warm\n3,ward\n"),
        ("row.csv", "card;warm;ward\n"),
        ("words.yaml", "[card, warm, ward]"),
    ] {
        let ran = cmodel(&format!("count - --data list={}", saved(name, text)), WORDS);
        assert_eq!(ran.stdout.trim(), "3", "{name}: {}", ran.stderr);
    }
}

#[test]
fn slips_with_lists_and_words_are_named() {
    assert!(refusal(&WORDS.replace("cord", "cold")).contains("`l` in `cold`"));
    assert!(refusal("params: {list: {words: cold}}\nvariables: {x: bool}").contains("enum"));
    for (text, cause) in [("", "no words"), ("a,b\ncord,word\n", "several columns")] {
        let ran = cmodel(&format!("count - --data list={}", saved("unclear.csv", text)), WORDS);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
    let of_a_list =
        |rule: &str| refusal(&format!("variables: {{x: {{shape: [2], domain: 1..2}}}}\nconstraints: {rule}"));
    assert!(of_a_list("distinct(x)").contains("all_different"));
    assert!(of_a_list("sum(x + 1) == 2").contains("comprehension"));
    assert!(of_a_list("x in [[1, 2], [1]]").contains("shapes differ"));
}

#[test]
fn a_boat_that_a_rule_limits_needs_no_seats() {
    let river = "travellers: {adults: 1, children: 2}\n";
    let ran = cmodel("solve - --format json", format!("{river}safe_in_boat: 2 * adults + children <= 2"));
    assert_eq!(ran.json()["solutions"][0]["cost"], 5);
    assert!(refusal(river).contains("seats"));
}

#[test]
fn a_generated_file_keeps_a_replaced_word_list_and_all_of_a_mapping_with_a_member_words() {
    let clues = "variables: {x: {shape: [2], domain: 1..4}}\nclues: {x: ..}\n";
    for (declared, replaced, kept) in [
        (
            "enums: {Kind: [words, numbers]}\nparams:\n  p: {words: 1, numbers: 1}",
            "p: {words: 2, numbers: 3}",
            "numbers: 3",
        ),
        ("enums: {Letter: [a, b]}\nparams:\n  p: {words: ab}", "p: baba", "words: baba"),
    ] {
        let data = saved("replaced.yaml", replaced);
        let ran = cmodel(&format!("generate - --seed 1 --data {data}"), format!("{declared}\n{clues}"));
        assert!(ran.stdout.contains(kept), "{}{}", ran.stdout, ran.stderr);
    }
}
