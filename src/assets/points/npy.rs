//! NumPy's arrays: one of records with named fields, or one of rows of three or six numbers.

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyHeader, TypeRead};

use super::limits::{LONGEST_HEADER, check_columns, check_rows};
use super::names::{self, Author, UNNAMED};
use super::records::{self, Type};
use super::table::Table;
use crate::error::{Faults, InputError};

pub const MAGIC: &[u8] = b"\x93NUMPY";
const LAYOUTS: &str = "save a structured array with the fields `x`, `y` and `z`, or one of shape (N, 3), \
    or (N, 6) with colours; `np.column_stack([x, y, z])` makes one";

/// Reads a value from the start of some bytes.
type Decoder = Box<dyn Fn(&[u8]) -> Option<f64>>;

struct Field {
    name: String,
    /// In bytes: of its first value in the data, and from one to the next.
    offset: u64,
    stride: u64,
    /// Only a single number can fill a column.
    number: Option<(Decoder, Type)>,
}

pub fn read(bytes: &[u8]) -> Result<Table, InputError> {
    let (text, data) = split(bytes).ok_or_else(|| {
        InputError::new("the npy header is cut short or too long", "save the array again")
    })?;
    let text = String::from_utf8_lossy(text);
    let header = parse(&text);
    let layout =
        header.as_ref().and_then(|header| Some((*header.shape().first()?, fields(header)?)));
    let (count, (fields, row_bytes)) = layout.ok_or_else(|| {
        InputError::new(format!("this array does not hold points: {}", text.trim()), LAYOUTS)
    })?;
    check_rows(count)?;
    check_columns(fields.len())?;
    let headings: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
    let names: Vec<&str> =
        fields.iter().map(|own| own.number.as_ref().map_or("", |_| &own.name)).collect();
    let columns = names::columns(&names, Author::Program, |error, _| error)?;
    match data.len() as u64 {
        length if length < count.saturating_mul(row_bytes) => {
            return Err(records::cut_short(length / row_bytes, count));
        }
        length if length > count * row_bytes => return Err(records::surplus()),
        _ => {}
    }
    let (mut table, mut faults) = (Table::new(&headings, &columns), Faults::default());
    for row in 0..count {
        for (field, &column) in fields.iter().zip(&columns) {
            if let Some((column, (decode, stored))) = column.zip(field.number.as_ref()) {
                let number = decode(&data[(field.offset + row * field.stride) as usize..]);
                let number = number.ok_or_else(|| records::cut_short(row, count))?;
                records::push(&mut table, &mut faults, (row, column), (number, *stored));
            }
        }
        if faults.is_full() {
            break;
        }
    }
    faults.finish().map(|()| table)
}

/// The header's text and the data. The crate would allocate whatever length the file claims.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = match bytes[MAGIC.len()..] {
        [1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return None,
    };
    rest.split_at_checked(length).filter(|_| length <= LONGEST_HEADER)
}

/// The crate's time doubles with each level of brackets, and its product of a shape can overflow.
fn parse(text: &str) -> Option<NpyHeader> {
    const DEEPEST: i32 = 6;
    let mut depths = text.chars().scan(0, |depth, mark| {
        *depth += i32::from("([{".contains(mark)) - i32::from(")]}".contains(mark));
        Some(*depth)
    });
    let shape = text.rsplit_once("shape")?.1.split(|mark: char| !mark.is_ascii_digit());
    let mut sides = shape.filter_map(|side| side.parse::<u64>().ok());
    sides.try_fold(1_u64, |product, side| product.checked_mul(side.max(1)))?;
    let bytes = [MAGIC, &[3, 0], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    depths.all(|depth| depth <= DEEPEST).then(|| NpyHeader::from_reader(&bytes[..]).ok())?
}

/// With the bytes of a row.
fn fields(header: &NpyHeader) -> Option<(Vec<Field>, u64)> {
    let dtype = header.dtype();
    let item = dtype.num_bytes().filter(|_| !dtype.uses_pickled_array())? as u64;
    match (&dtype, header.shape()) {
        (DType::Record(named), [_]) => {
            let mut end = 0;
            let field = |own: &npyz::Field| {
                let offset = end;
                end += own.dtype.num_bytes()? as u64;
                Some(Field {
                    name: own.name.clone(),
                    offset,
                    stride: item,
                    number: number(&own.dtype),
                })
            };
            Some((named.iter().map(field).collect::<Option<_>>()?, item))
        }
        (DType::Plain(_), &[_, width @ (3 | 6)]) => {
            let [stride, apart] = [0, 1].map(|axis| header.strides()[axis].saturating_mul(item));
            let field = |(index, &name): (u64, &&str)| {
                // The type is the positions' too, so it says nothing of the colours' scale.
                let number = Some((number(&dtype)?.0, Type::Double));
                Some(Field {
                    name: name.into(),
                    offset: index.saturating_mul(apart),
                    stride,
                    number,
                })
            };
            Some(((0..width).zip(&UNNAMED).map(field).collect::<Option<_>>()?, width * item))
        }
        _ => None,
    }
}

fn number(dtype: &DType) -> Option<(Decoder, Type)> {
    fn of<T: Deserialize + 'static>(
        dtype: &DType,
        stored: Type,
        widen: fn(T) -> f64,
    ) -> Option<(Decoder, Type)> {
        let reader = T::reader(dtype).ok()?;
        Some((Box::new(move |bytes| reader.read_one(bytes).ok().map(widen)), stored))
    }
    let DType::Plain(code) = dtype else { return None };
    match (code.type_char().to_str(), code.size_field()) {
        ("f", 2) => of::<f16>(dtype, Type::Single, f64::from),
        ("f", 4) => of::<f32>(dtype, Type::Single, f64::from),
        ("f", 8) => of::<f64>(dtype, Type::Double, f64::from),
        ("u", 1) => of::<u8>(dtype, Type::OtherWhole, f64::from),
        ("u", 2) => of::<u16>(dtype, Type::UnsignedShort, f64::from),
        ("u", 4) => of::<u32>(dtype, Type::OtherWhole, f64::from),
        ("u", 8) => of::<u64>(dtype, Type::OtherWhole, |whole| whole as f64),
        ("i", 1) => of::<i8>(dtype, Type::OtherWhole, f64::from),
        ("i", 2) => of::<i16>(dtype, Type::OtherWhole, f64::from),
        ("i", 4) => of::<i32>(dtype, Type::OtherWhole, f64::from),
        ("i", 8) => of::<i64>(dtype, Type::OtherWhole, |whole| whole as f64),
        _ => None,
    }
}

/// An array of plain numbers, of any shape.
pub struct Array<'a> {
    pub shape: Vec<u64>,
    /// In bytes.
    strides: Vec<u64>,
    decode: Decoder,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, InputError> {
        let read = || {
            let (text, data) = split(bytes)?;
            let header = parse(&String::from_utf8_lossy(text))?;
            let (decode, item) = (number(&header.dtype())?.0, header.dtype().num_bytes()? as u64);
            let strides = header.strides().iter().map(|own| own.saturating_mul(item)).collect();
            (header.len().checked_mul(item)? == data.len() as u64).then(|| Self {
                shape: header.shape().into(),
                strides,
                decode,
                data,
            })
        };
        let problem = "this is no array of plain numbers, or it is cut short";
        read().ok_or_else(|| InputError::new(problem, "save it again with `np.save`, as floats"))
    }

    /// `index` lies within its shape.
    pub fn get(&self, index: &[u64]) -> f64 {
        let offset: u64 = index.iter().zip(&self.strides).map(|(own, stride)| own * stride).sum();
        (self.decode)(&self.data[offset as usize..]).unwrap_or(f64::NAN)
    }
}
