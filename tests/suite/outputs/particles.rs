//! Exported particles, through readers that are not ours.

use std::io::{self, Read};

use npyz::{DType, DTypeError, Deserialize, TypeRead};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Property};

use crate::commands::Shell;
use crate::support::assert_near;

const COLUMNS: &str = "emitter,id,age,life,x,y,z,vx,vy,vz,size,r,g,b,a";

#[derive(Debug, PartialEq)]
struct Row(u32, u64, Vec<f32>);

struct RowReader {
    emitter: <u32 as Deserialize>::TypeReader,
    id: <u64 as Deserialize>::TypeReader,
    floats: Vec<<f32 as Deserialize>::TypeReader>,
}

impl Deserialize for Row {
    type TypeReader = RowReader;

    fn reader(dtype: &DType) -> Result<RowReader, DTypeError> {
        let DType::Record(fields) = dtype else { panic!("{dtype:?} is not structured") };
        assert!(fields.iter().map(|field| &field.name).eq(COLUMNS.split(',')));
        let floats = fields[2..].iter().map(|field| f32::reader(&field.dtype));
        Ok(RowReader {
            emitter: u32::reader(&fields[0].dtype)?,
            id: u64::reader(&fields[1].dtype)?,
            floats: floats.collect::<Result<_, _>>()?,
        })
    }
}

impl TypeRead for RowReader {
    type Value = Row;

    fn read_one<R: Read>(&self, mut bytes: R) -> io::Result<Row> {
        let (emitter, id) = (self.emitter.read_one(&mut bytes)?, self.id.read_one(&mut bytes)?);
        let floats = self.floats.iter().map(|float| float.read_one(&mut bytes));
        Ok(Row(emitter, id, floats.collect::<Result<_, _>>()?))
    }
}

fn csv_rows(bytes: &[u8]) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(bytes);
    assert!(reader.headers().unwrap().iter().eq(COLUMNS.split(',')));
    let row = |record: csv::StringRecord| {
        let floats = record.iter().skip(2).map(|cell| cell.parse().unwrap());
        Row(record[0].parse().unwrap(), record[1].parse().unwrap(), floats.collect())
    };
    reader.records().map(Result::unwrap).map(row).collect()
}

fn vertices(mut bytes: &[u8]) -> Vec<DefaultElement> {
    let ply = Parser::<DefaultElement>::new().read_ply(&mut bytes).unwrap();
    ply.payload["vertex"].clone()
}

fn ply_row(vertex: &DefaultElement) -> Row {
    let whole = |name: &str| match vertex[name] {
        Property::UInt(number) => number,
        _ => panic!("{name} is not a uint"),
    };
    let float = |name: &str| match vertex[name] {
        Property::Float(number) => number,
        _ => panic!("{name} is not a float"),
    };
    let id = u64::from(whole("id_high")) << 32 | u64::from(whole("id"));
    Row(whole("emitter"), id, COLUMNS.split(',').skip(2).map(float).collect())
}

#[test]
fn csv_npy_and_ply_hold_the_same_particles() {
    let shell = Shell::new();
    for options in
        ["-o x.csv", "-o x.npy", "-o x.ply", "--play 47 -o played.csv", "--seed 9 -o seeded.csv"]
    {
        shell.succeed(&format!("export cannon --time 3.5 {options}"));
    }
    assert!(shell.read("played.csv") == shell.read("x.csv"));
    assert!(shell.read("seeded.csv") != shell.read("x.csv"));

    let rows = csv_rows(&shell.read("x.csv"));
    assert!(rows.iter().map(|row| row.1).eq(1..=7));
    for (column, expected) in
        [(0, 3.0), (3, 3.0 - 0.80665 * 4.5), (4, 0.9 - 3.0), (8, 8.0), (12, 0.4)]
    {
        assert_near(rows[0].2[column], expected, 1e-4);
    }
    let npy = shell.read("x.npy");
    assert_eq!(npyz::NpyFile::new(&npy[..]).unwrap().into_vec::<Row>().unwrap(), rows);
    assert_eq!(vertices(&shell.read("x.ply")).iter().map(ply_row).collect::<Vec<_>>(), rows);
}

#[test]
fn a_ply_has_colour_bytes_and_long_ids_and_may_be_empty() {
    let shell = Shell::new();
    shell.write(
        "s.toml",
        "[[emitter]]\nstart = 1\nrate = 1000\nlife = 0.001\ncolor = [1, 0.2, 0, 0.4]",
    );
    shell.succeed("export s.toml --time 5000001 -o late.ply");
    let [vertex] = &vertices(&shell.read("late.ply"))[..] else { panic!("not one vertex") };
    assert_eq!(ply_row(vertex).1, 5_000_000_000);
    let color = ["red", "green", "blue", "alpha"].map(|name| vertex[name].clone());
    assert_eq!(color, [255, 51, 0, 102].map(Property::UChar));
    shell.succeed("export s.toml --time 0 -o empty.ply");
    assert!(vertices(&shell.read("empty.ply")).is_empty());
}
