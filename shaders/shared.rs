//! Writes the Rust side of the structs, constants and flags that the CPU shares with the shaders.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use wesl::syntax::{DeclarationKind, GlobalDeclaration, TranslationUnit};

/// Files, each with what is shared of it.
const SHARED: &[(&str, &[&str])] = &[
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
            "MOST_STRENGTH_KEYS",
            "ROSTER_ROWS",
            "MOST_LEVELS",
            "MOST_KEYS",
        ],
    ),
    ("draw/band", &["Band"]),
    ("draw/camera", &["Camera"]),
    ("draw/depth", &["DepthCopy"]),
    ("draw/draws", &["Draw"]),
    ("draw/lighting", &["Light", "Lighting", "MOST_LIGHTS"]),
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
    ("simulation/interval", &["Interval"]),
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
                Some("level") => "Level",
                Some("draw") => "Draw",
                Some("post") => "Post",
                _ => "Line",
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
                }
                GlobalDeclaration::Declaration(own)
                    if names.contains(&own.ident.name().as_str()) =>
                {
                    let value = own.initializer.as_ref().ok_or("a shared constant has no value")?;
                    writeln!(constants, "pub const {}: usize = {value};", own.ident)?;
                }
                _ => {}
            }
        }
    }
    Ok(format!("{constants}shared_with_wgsl! {{\n{structs}}}\n"))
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
