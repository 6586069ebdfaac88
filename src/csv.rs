//! Tables for spreadsheets.

use serde::Deserialize;

/// One field of a table.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    /// Written with the seven digits that single precision holds.
    Number(f32),
    /// Stays text: what a spreadsheet would run as a formula gets an apostrophe in front.
    Text(String),
    /// Left empty.
    Empty,
}

/// The rows as CSV, after a byte order mark, without which Excel misreads names.
pub fn to_csv(rows: &[Vec<Cell>]) -> Vec<u8> {
    let field = |cell: &Cell| match cell {
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Cell::Text(text) => text.clone(),
        Cell::Empty => String::new(),
    };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from("\u{FEFF}"));
    rows.iter().try_for_each(|row| writer.write_record(row.iter().map(field))).expect("memory takes any row");
    writer.into_inner().expect("memory takes any table")
}

#[cfg(test)]
mod tests {
    use super::{Cell::*, to_csv};

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let row = vec![Text("=1+1".into()), Text("Lee, \"Ann\"".into()), Text("김민수".into()), Number(-0.5), Empty];
        assert_eq!(String::from_utf8(to_csv(&[row])).unwrap(), "\u{FEFF}'=1+1,\"Lee, \"\"Ann\"\"\",김민수,-0.5,\n");
    }
}
