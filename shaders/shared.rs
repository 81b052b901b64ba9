//! Writes the Rust side of the structs, constants and flags that the CPU shares with the shaders.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use wesl::syntax::{DeclarationKind, GlobalDeclaration, Struct, TranslationUnit};

/// Files, each with what is shared of it.
const SHARED: &[(&str, &[&str])] = &[
    ("common/anchor", &["NEAR"]),
    ("common/batch", &["DispatchRange", "Batch", "Bound"]),
    (
        "common/parameters",
        &[
            "Lattice",
            "Emitter",
            "Key",
            "Field",
            "Collider",
            "Parameters",
            "SpawnData",
            "MOST_WORLD_KEYS",
            "ROSTER_ROWS",
            "MOST_STREAMS",
            "MOST_FORCE_INPUTS",
            "MOST_KEYS",
        ],
    ),
    ("common/streams", &["MOST_CHUNKS"]),
    ("draw/ball", &["Balls"]),
    ("draw/band", &["Band"]),
    ("draw/billboard", &["QUAD", "MOST_HALVINGS"]),
    ("draw/camera", &["Camera"]),
    ("draw/depth", &["DepthCopy", "TILE"]),
    ("draw/draws", &["Draw"]),
    ("draw/lighting", &["Light", "Lighting", "MOST_LIGHTS"]),
    ("draw/liquid", &["Liquid"]),
    ("draw/lists", &["Lists"]),
    ("draw/look", &["Look"]),
    ("draw/meshes", &["Prop"]),
    ("draw/sort", &["SortPass"]),
    ("draw/upsample", &["Upsample"]),
    ("inspect/sample", &["Sample"]),
    ("particles/particle", &["Reading"]),
    ("post/viewport", &["Post"]),
    (
        "simulation/world",
        &["World", "MOST_FIELDS", "MOST_COLLIDERS", "FEW_FIELDS", "FEW_COLLIDERS"],
    ),
    ("simulation/child_births", &["ParentChunk"]),
    ("simulation/crowd", &["Crowd", "FAN"]),
    ("simulation/enlist", &["Listing"]),
    ("simulation/grid", &["Grid"]),
    ("simulation/neighbour", &["NEIGHBOUR_ROWS"]),
    ("simulation/substance", &["COURANT"]),
    ("simulation/sweep", &["MOST_FLIGHTS"]),
    ("simulation/interval", &["Interval"]),
    ("simulation/making", &["Making"]),
    ("simulation/report", &["Report"]),
];

/// A struct for each group of flags, with a field for each `override`.
pub fn flags() -> Result<String, Box<dyn Error>> {
    let mut structs: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for folder in std::fs::read_dir("shaders")?.flatten().filter(|own| own.path().is_dir()) {
        for file in folder.path().read_dir()? {
            let file = file?.path();
            let owner = match folder.file_name().to_str() {
                _ if file.extension().is_none_or(|extension| extension != "wesl") => continue,
                _ if file.ends_with("threads.wesl") => "Device",
                Some("draw") => "Draw",
                Some("post") => "Post",
                _ => "Emitter",
            };
            for declaration in parse(&file)?.global_declarations {
                if let GlobalDeclaration::Declaration(own) = &*declaration
                    && let (DeclarationKind::Override, Some(kind)) = (own.kind, &own.ty)
                {
                    let field = format!("{}: {kind},", own.ident.name().to_lowercase());
                    structs.entry(owner).or_default().insert(field);
                }
            }
        }
    }
    let declared =
        |(owner, fields)| format!("struct {owner}Flags {{ {} }}\n", String::from_iter(fields));
    Ok(format!("flags! {{\n{}}}\n", structs.into_iter().map(declared).collect::<String>()))
}

fn parse(file: &Path) -> Result<TranslationUnit, Box<dyn Error>> {
    let parsed = std::fs::read_to_string(file)?.parse();
    Ok(parsed.map_err(|error| format!("{}: {error}", file.display()))?)
}

pub fn layout() -> Result<String, Box<dyn Error>> {
    let (mut constants, mut structs) = (String::new(), String::new());
    for (file, names) in SHARED {
        let unit = parse(format!("shaders/{file}.wesl").as_ref())?;
        for declaration in &unit.global_declarations {
            match &**declaration {
                GlobalDeclaration::Struct(own) if names.contains(&own.ident.name().as_str()) => {
                    writeln!(structs, "struct {} {{", own.ident)?;
                    for member in &own.members {
                        writeln!(
                            structs,
                            "    {}: {},",
                            member.ident,
                            rust_type(&member.ty.to_string())
                        )?;
                    }
                    writeln!(structs, "}}")?;
                    if *own.ident.name() == "Emitter" {
                        constants += &rows(own);
                    }
                }
                GlobalDeclaration::Declaration(own)
                    if names.contains(&own.ident.name().as_str()) =>
                {
                    let value = own.initializer.as_ref().ok_or("a shared constant has no value")?;
                    let value = value.to_string();
                    let (kind, value) = (
                        if value.contains('.') { "f32" } else { "usize" },
                        value.trim_end_matches('u'),
                    );
                    writeln!(constants, "pub const {}: {kind} = {value};", own.ident)?;
                }
                _ => {}
            }
        }
    }
    Ok(format!("{constants}shared_with_wgsl! {{\n{structs}}}\n"))
}

/// For each 16 bytes of `Emitter`, the statements that fill its members from a `row` of four words.
fn rows(emitter: &Struct) -> String {
    let mut leaves: Vec<(String, String)> = Vec::new();
    for member in &emitter.members {
        let (name, kind) = (member.ident.to_string(), member.ty.to_string());
        let array = kind.strip_prefix("array<").and_then(|own| own.rsplit_once(','));
        match (kind.as_str(), array) {
            ("Lattice", _) => leaves.extend(
                ["min", "steps", "step"].map(|part| (format!("{name}.{part}"), "vec4<f32>".into())),
            ),
            (_, Some((element, length))) => {
                let length = length.trim_matches([' ', '>']).parse().expect("a plain number");
                leaves.extend((0..length).map(|at: u32| (format!("{name}[{at}]"), element.into())));
            }
            ("Wide" | "Curve", _) => leaves.push((name, "vec2<u32>".into())),
            _ => leaves.push((name, kind)),
        }
    }
    let (mut rows, mut word) = (Vec::new(), 0);
    for (name, kind) in leaves {
        let words = kind.strip_prefix("vec").map_or(1, |own| usize::from(own.as_bytes()[0] - b'0'));
        rows.resize(word / 4 + 1, String::new());
        let part = &"xyzw"[word % 4..][..words];
        rows[word / 4] += &format!("emitter.{name} = bitcast<{kind}>(row.{part});");
        word += words;
    }
    format!("pub const EMITTER_ROWS: &[&str] = &{rows:?};\n")
}

/// Scalars, structs and aliases keep their names.
fn rust_type(wgsl: &str) -> String {
    let Some((outer, inner)) = wgsl.strip_suffix('>').and_then(|own| own.split_once('<')) else {
        return wgsl.into();
    };
    match (outer.strip_prefix("vec"), inner.rsplit_once(',')) {
        (Some(length), _) if inner == "f32" => format!("Vec{length}"),
        (Some(length), _) => format!("[{inner}; {length}]"),
        (None, Some((element, length))) => format!("[{}; {length}]", rust_type(element)),
        (None, None) if outer == "mat4x4" => "Mat4".into(),
        (None, None) => wgsl.into(),
    }
}
