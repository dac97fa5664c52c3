//! The stated limits (`docs/limits.md`).

/// Bytes in one file.
pub const FILE_BYTES: usize = 8 << 20;
/// Bytes in a FlatZinc file.
pub const FLATZINC_BYTES: usize = 512 << 20;
/// Bytes in a workbook once it is unpacked.
pub const WORKBOOK_BYTES: usize = 128 << 20;
/// Rows in a table.
pub const TABLE_ROWS: usize = 500_000;
/// Cells that are read from a table.
pub const TABLE_CELLS: usize = 2_000_000;
/// Depth of YAML lists and mappings.
pub const YAML_DEPTH: usize = 64;
/// YAML values in one file, with every alias expanded.
pub const YAML_VALUES: usize = 1_000_000;
/// Depth of an expression, with its defines substituted.
pub const EXPRESSION_DEPTH: usize = 200;
/// Variables, counting every cell of an array.
pub const CELLS: usize = 200_000;
/// Operations in the model once its loops are unrolled.
pub const OPERATIONS: usize = 1_000_000;
/// Steps of unrolling: sub-expressions visited and list items made.
pub const UNROLL_STEPS: usize = 12_000_000;
/// Further steps for each cell of the largest column or matrix of data.
pub const STEPS_PER_DATUM: usize = 16;
/// Items in one list.
pub const LIST_ITEMS: usize = 2_000_000;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
