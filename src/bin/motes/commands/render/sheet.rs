//! A flipbook: frames in a grid, and the JSON that says where each is.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::clipping::{self, Clipping};
use super::motion::MotionVectors;
use super::reel::Reel;
use super::still::Still;
use crate::failure::{Failure, Outcome};
use crate::output::{self, Draft};
use crate::terminal;

const APP: &str = "Motes";

/// `NAME.json` for a PNG, as engines expect. An EXR of the same name has `NAME.exr.json`.
pub fn json_path(sheet: &Path) -> PathBuf {
    match output::extension(sheet, &["png"]) {
        Ok(_) => sheet.with_extension("json"),
        Err(_) => sheet.with_added_extension("json"),
    }
}

pub fn motion_path(sheet: &Path) -> PathBuf {
    let mut name = json_path(sheet).with_extension("").into_os_string();
    name.push("-motion.png");
    name.into()
}

/// The user named only the sheet, so a file `beside` it replaces nothing but an earlier one of that sheet.
pub fn check_is_own(sheet: &Path, beside: &Path) -> Outcome {
    let real = output::real_path(beside).map_err(|error| output::failure(beside, &error))?;
    if !real.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let json = output::real_path(&json_path(sheet)).and_then(File::open).map(BufReader::new);
    let old: Value =
        json.ok().and_then(|file| serde_json::from_reader(file).ok()).unwrap_or_default();
    let is_named =
        beside == json_path(sheet) || old["meta"]["motionVectors"]["image"] == *name_of(beside);
    if old["meta"]["app"] == APP && old["meta"]["image"] == *name_of(sheet) && is_named {
        return Ok(());
    }
    Err(Failure::input(
        format!("{} exists, and Motes did not write it for {}", beside.display(), name_of(sheet)),
        "give the sheet another name, or remove that file first",
    ))
}

fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

pub fn write<S: Still>(
    reel: &mut Reel<'_>,
    path: &Path,
    grid: [u32; 2],
    with_motion: bool,
) -> Outcome<u64> {
    let (json_path, motion_path) = (json_path(path), motion_path(path));
    let (mut picture, mut json) = (Draft::new(path)?, Draft::new(&json_path)?);
    let size = [0, 1].map(|axis| reel.size[axis] * grid[axis]);
    let ([width, height], columns) = (reel.size.map(|side| side as usize), grid[0] as usize);
    let mut sheet = vec![[S::Channel::default(); 4]; size[0] as usize * size[1] as usize];
    let (clipping, mut touched) = (Clipping::of(reel), Vec::new());
    let bleeds = reel.is_transparent && !reel.is_premultiplied;
    let count = reel.run::<S, _>(
        |mut rgba, _| {
            if bleeds {
                bleed(rgba.as_chunks_mut().0, width);
            }
            Ok(rgba)
        },
        |rgba| {
            let cell = touched.len();
            let lines = sheet.chunks_mut(columns * width).skip(cell / columns * height);
            for (line, row) in lines.zip(rgba.as_chunks().0.chunks(width)) {
                line[cell % columns * width..][..width].copy_from_slice(row);
            }
            touched.push(clipping.touched::<S>(rgba.as_chunks().0));
            Ok(())
        },
    )?;

    // All are on the disk before any replaces a file, so that they always belong together.
    let (mut description, mut motion) = (description(reel, path, grid), None);
    if with_motion {
        let (vectors, draft) =
            (MotionVectors::of(reel, grid)?, motion.insert(Draft::new(&motion_path)?));
        vectors.encode(draft.writer()).map_err(|error| output::failure(&motion_path, &error))?;
        draft.sync()?;
        description["meta"]["motionVectors"] =
            json!({ "image": name_of(&motion_path), "scale": vectors.scale() });
    }
    let text = format!("{description:#}\n");
    json.writer()
        .write_all(text.as_bytes())
        .map_err(|error| output::failure(&json_path, &error))?;
    json.sync()?;
    let written = S::encode(picture.writer(), size, sheet.as_flattened(), reel.is_transparent);
    written.map_err(|error| output::failure(path, &error))?;
    picture.sync()?;
    // The sheet comes last, since `--skip-existing` goes by it.
    json.finish(Ok(()))?;
    motion.map_or(Ok(()), |draft| draft.finish(Ok(())))?;
    picture.finish(Ok(()))?;
    clipping::warning(&touched).iter().for_each(|warning| terminal::note(warning));
    Ok(count)
}

/// Gives each clear pixel the colour of a neighbour that is not. Left black, it would darken the
/// edge wherever an engine filters straight alpha.
fn bleed<T: Copy + Default + PartialEq>(pixels: &mut [[T; 4]], width: usize) {
    const NEIGHBOURS: [(isize, isize); 8] =
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
    let clear = T::default();
    for index in 0..pixels.len() {
        if pixels[index][3] != clear {
            continue;
        }
        let shown = NEIGHBOURS.iter().find_map(|&(right, down)| {
            let x = (index % width).checked_add_signed(right).filter(|&x| x < width)?;
            let y = (index / width).checked_add_signed(down)?;
            pixels.get(y * width + x).copied().filter(|pixel| pixel[3] != clear)
        });
        if let Some([r, g, b, _]) = shown {
            pixels[index] = [r, g, b, clear];
        }
    }
}

/// In the layout that sprite packers call "JSON hash".
fn description(reel: &Reel<'_>, path: &Path, [columns, rows]: [u32; 2]) -> Value {
    let ([w, h], frames) = (reel.size, reel.frames);
    let [file, stem] =
        [path.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
    let cell = |index: u32| {
        let place = json!({
            "frame": { "x": index % columns * w, "y": index / columns * h, "w": w, "h": h },
            "rotated": false,
            "trimmed": false,
            "spriteSourceSize": { "x": 0, "y": 0, "w": w, "h": h },
            "sourceSize": { "w": w, "h": h },
            "duration": 1000.0 / frames.rate.per_second(),
        });
        (format!("{stem}_{index:04}"), place)
    };
    let cells: Map<String, Value> = (0..frames.count() as u32).map(cell).collect();
    let alpha = match (reel.is_transparent, reel.is_premultiplied) {
        (false, _) => "none",
        (true, false) => "straight",
        (true, true) => "premultiplied",
    };
    json!({
        "meta": {
            "app": APP,
            "image": file,
            "size": { "w": columns * w, "h": rows * h },
            "scale": "1",
            "columns": columns,
            "rows": rows,
            "frames": frames.count(),
            "fps": frames.rate.per_second(),
            "start": frames.start().seconds(),
            // The births that a capacity drops do not repeat.
            "loop": frames.are_seamless(reel.simulation.scene()) && reel.simulation.counts().dropped == 0,
            "alpha": alpha,
        },
        "animations": { &*stem: cells.keys().collect::<Vec<_>>() },
        "frames": cells,
    })
}
