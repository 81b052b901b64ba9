//! The particles of one instant, as a table.

use std::io::{self, Seek, Write};
use std::ops::ControlFlow;
use std::path::Path;

use motes::scene::Emitter;
use motes::{Pose, Sample, Simulation};

use super::npy;
use crate::failure::Outcome;
use crate::output::Draft;

/// The columns after `emitter` and `id`.
const FLOAT_COLUMNS: [&str; 13] =
    ["age", "life", "x", "y", "z", "vx", "vy", "vz", "size", "r", "g", "b", "a"];

/// The last columns, in a scene that turns or scales particles in space.
const POSE_COLUMNS: [&str; 7] = ["qx", "qy", "qz", "qw", "sx", "sy", "sz"];

/// The types and names of a PLY's properties. Tools take a colour from the bytes, and the floats
/// keep it exactly. PLY has no 64-bit integer, so the id is in two halves.
const PLY_PROPERTIES: [(&str, &[&str]); 4] = [
    ("float", &["x", "y", "z"]),
    ("uchar", &["red", "green", "blue", "alpha"]),
    ("float", &["vx", "vy", "vz", "size", "age", "life", "r", "g", "b", "a"]),
    ("uint", &["emitter", "id", "id_high"]),
];

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Npy,
    Ply,
}

pub fn write(
    simulation: &Simulation,
    path: &Path,
    format: Format,
    report: &dyn Fn(f32),
) -> Outcome {
    let mut draft = Draft::new(path)?;
    let file = draft.writer();
    let (mut rows, expected) = (0, simulation.counts().alive.max(1));
    let has_poses = simulation.scene().emitters.iter().any(Emitter::has_poses);
    let last_columns = if has_poses { &POSE_COLUMNS[..] } else { &[] };
    let mut written = file.write_all(&format.header(0, last_columns));
    if written.is_ok() {
        let mut go_on = |count: usize, outcome: io::Result<()>| {
            (rows, written) = (rows + count as u64, outcome);
            report(rows as f32 / expected as f32);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if has_poses {
            simulation.read_posed_particles(|batch| {
                let row = |(sample, pose): &_| format.write_row(file, sample, &floats_of(pose));
                go_on(batch.len(), batch.iter().try_for_each(row))
            })?;
        } else {
            simulation.read_particles(|batch| {
                go_on(
                    batch.len(),
                    batch.iter().try_for_each(|own| format.write_row(file, own, &[])),
                )
            })?;
        }
    }
    let header = format.header(rows, last_columns);
    let written = written.and_then(|()| file.rewind()).and_then(|()| file.write_all(&header));
    draft.finish(written)
}

fn floats_of(pose: &Pose) -> [f32; 7] {
    let ([x, y, z, w], scale) = (pose.rotation.to_array(), pose.scale);
    [x, y, z, w, scale.x, scale.y, scale.z]
}

impl Format {
    /// Its length does not depend on `rows`, so that it can be written again once they are known.
    fn header(self, rows: u64, last_columns: &[&str]) -> Vec<u8> {
        let columns = [&FLOAT_COLUMNS, last_columns].concat();
        match self {
            Self::Csv => format!("emitter,id,{}\n", columns.join(",")).into_bytes(),
            Self::Npy => npy::header(&[("emitter", "<u4"), ("id", "<u8")], &columns, rows),
            Self::Ply => {
                let mut header = String::from("ply\nformat binary_little_endian 1.0\n");
                // The comment gives way to the count, which some readers would not take padded.
                let padding = " ".repeat(20 - rows.to_string().len());
                header += &format!("comment Motes {padding}particles\nelement vertex {rows}\n");
                for (kind, names) in PLY_PROPERTIES.into_iter().chain([("float", last_columns)]) {
                    header.extend(names.iter().map(|name| format!("property {kind} {name}\n")));
                }
                (header + "end_header\n").into_bytes()
            }
        }
    }

    fn write_row(
        self,
        file: &mut impl Write,
        sample: &Sample,
        last_floats: &[f32],
    ) -> io::Result<()> {
        let ([x, y, z], [vx, vy, vz]) = (sample.position.to_array(), sample.velocity.to_array());
        let [r, g, b, a] = sample.color.to_array();
        let floats = [sample.age, sample.life, x, y, z, vx, vy, vz, sample.size, r, g, b, a];
        match self {
            Self::Csv => {
                write!(file, "{},{}", sample.emitter, sample.id)?;
                floats.iter().chain(last_floats).try_for_each(|float| write!(file, ",{float}"))?;
                return writeln!(file);
            }
            Self::Npy => {
                file.write_all(&sample.emitter.to_le_bytes())?;
                file.write_all(&sample.id.to_le_bytes())?;
                file.write_all(floats.map(f32::to_le_bytes).as_flattened())?;
            }
            Self::Ply => {
                let rest = [vx, vy, vz, sample.size, sample.age, sample.life, r, g, b, a];
                let numbers = [sample.emitter, sample.id as u32, (sample.id >> 32) as u32];
                file.write_all([x, y, z].map(f32::to_le_bytes).as_flattened())?;
                file.write_all(&[r, g, b, a].map(|part| (255.0 * part).round() as u8))?;
                file.write_all(rest.map(f32::to_le_bytes).as_flattened())?;
                file.write_all(numbers.map(u32::to_le_bytes).as_flattened())?;
            }
        }
        last_floats.iter().try_for_each(|float| file.write_all(&float.to_le_bytes()))
    }
}
