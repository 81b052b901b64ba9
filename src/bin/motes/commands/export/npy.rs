//! The header of a NumPy file of records.

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const MOST_DIGITS: usize = 20;

/// For records of the `first` fields, each with its type, and then of `floats`. Its length does
/// not depend on `rows`.
pub fn header(first: &[(&str, &str)], floats: &[&str], rows: u64) -> Vec<u8> {
    let fields = first.iter().copied().chain(floats.iter().map(|&name| (name, "<f4")));
    let fields =
        Vec::from_iter(fields.map(|(name, kind)| format!("('{name}', '{kind}')"))).join(", ");
    let start = format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': (");
    // With the magic and its own length before it, the data starts at a multiple of 64.
    let before = MAGIC.len() + 2;
    let length = (before + start.len() + MOST_DIGITS + ",)}\n".len()).next_multiple_of(64) - before;
    let padded = format!("{:<width$}\n", format!("{start}{rows},)}}"), width = length - 1);
    [MAGIC, &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
