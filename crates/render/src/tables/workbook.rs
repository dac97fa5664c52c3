//! Tables as an `.xlsx` file, with real dates and numbers. Text is always written as text, so it is never a formula.

use super::{Field, Table, cells};
use crate::documents::SheetCell;
use cmodel_model::typed::{Enum, Type};
use rust_xlsxwriter::{
    Color, ConditionalFormatFormula, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder,
    ProtectionOptions, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

/// In characters. Longer text wraps.
const WIDEST_COLUMN: usize = 60;
/// A table that is wider than this, in characters, prints in landscape.
const PORTRAIT_WIDTH: usize = 85;
/// One that is wider than this is not shrunk to fit one page.
const SHRUNK_WIDTH: usize = 220;

fn write_field(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    field: &Field,
    format: &Format,
    enums: &[Enum],
) -> Result<(), XlsxError> {
    match cells::cell(field, enums) {
        _ if *field == Field::Empty => sheet.write_blank(row, column, format),
        SheetCell { truth: Some(truth), .. } => sheet.write_boolean_with_format(row, column, truth, format),
        SheetCell { number: Some((number, code)), .. } => {
            sheet.write_number_with_format(row, column, number, &format.clone().set_num_format(code))
        }
        SheetCell { text, .. } => {
            // The format keeps it text when it is edited, too.
            let format = format.clone().set_num_format("@");
            let format = if text.width() > WIDEST_COLUMN { format.set_text_wrap() } else { format };
            sheet.write_string_with_format(row, column, text, &format)
        }
    }?;
    Ok(())
}

fn write_table(sheet: &mut Worksheet, table: &Table, is_read_back: bool, enums: &[Enum]) -> Result<(), XlsxError> {
    sheet.set_name(&table.name)?;
    let body =
        Format::new().set_border(FormatBorder::Thin).set_border_color(Color::RGB(0xD0D4DA)).set_align(FormatAlign::Top);
    let head = body.clone().set_bold().set_background_color(Color::RGB(0xE8EDF4));
    let mut total_width = 0;
    for (column, own) in (0..=u16::MAX).zip(&table.heads) {
        let fields = || table.rows.iter().map(|row| &row[usize::from(column)]);
        let align = if fields().any(Field::is_number) { FormatAlign::Right } else { FormatAlign::Left };
        write_field(sheet, (0, column), own, &head.clone().set_align(align), enums)?;
        let format = body.clone().set_align(align);
        for (row, field) in (1..).zip(fields()) {
            write_field(sheet, (row, column), field, &format, enums)?;
        }
        let width =
            fields().chain([own]).map(|field| field.text(enums).width()).max().unwrap_or(0).clamp(4, WIDEST_COLUMN) + 3;
        sheet.set_column_width(column, width as f64)?;
        total_width += width;
    }
    if table.rows.iter().flatten().any(|field| matches!(field, Field::Value(Type::Bool, _))) {
        let faint = ConditionalFormatFormula::new()
            .set_rule("=AND(ISLOGICAL(A2),NOT(A2))")
            .set_format(Format::new().set_font_color(Color::RGB(0xA0A4AA)));
        sheet.add_conditional_format(1, 0, table.rows.len() as u32, table.heads.len() as u16 - 1, &faint)?;
    }
    sheet.set_freeze_panes(1, 1)?.set_repeat_rows(0, 0)?.set_repeat_columns(0, 0)?.set_header("&C&A");
    if total_width > PORTRAIT_WIDTH {
        sheet.set_landscape();
    }
    if total_width <= SHRUNK_WIDTH {
        sheet.set_print_fit_to_pages(1, 0);
    }
    // An edit to a sheet that is not read back would be lost without a word. There is no password.
    if !is_read_back {
        let may_format =
            ProtectionOptions { format_cells: true, format_columns: true, format_rows: true, ..Default::default() };
        sheet.protect_with_options(&may_format);
    }
    Ok(())
}

/// Each table comes with whether it is read back. The error says what does not fit a workbook.
pub fn workbook(tables: &[(Table, bool)], enums: &[Enum]) -> Result<Vec<u8>, String> {
    let mut workbook = Workbook::new();
    let mut write = || {
        // A fixed date makes the same solution give the same bytes.
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
        for (table, is_read_back) in tables {
            write_table(workbook.add_worksheet(), table, *is_read_back, enums)?;
        }
        workbook.save_to_buffer()
    };
    write().map_err(|fault| fault.to_string())
}
