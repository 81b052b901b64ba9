//! The build script. It links each stage's imports into one WGSL text, which lacks only its flags
//! and a scene's own code; `src/gpu/shader.rs` adds those.

mod kinds;
mod shared;

use std::borrow::Cow;
use std::error::Error;
use std::path::PathBuf;

use wesl::syntax::{DeclarationKind, GlobalDeclaration};
use wesl::{FileResolver, ManglerKind, ModulePath, ResolveError, Resolver, Wesl};

const STAGE_FOLDERS: [&str; 4] = ["simulation", "inspect", "draw", "post"];
/// The functions that are written for each scene. The shaders have stand-ins for them.
const GENERATED: [&str; 7] = [
    "pull_of_fields",
    "meet_colliders",
    "keep_few",
    "move_keyed_colliders",
    "adopt_birth_rows",
    "adopt_living_rows",
    "shade_by_user",
];

/// Writes out each folder's choice among its kinds.
struct Choosers(FileResolver);

impl Resolver for Choosers {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let source = self.0.resolve_source(path)?;
        Ok(match &path.components[..] {
            [folder, name] if name == kinds::CHOOSER => kinds::chooser(folder, &source).into(),
            _ => source,
        })
    }
}

fn is_added_later(declaration: &GlobalDeclaration) -> bool {
    match declaration {
        GlobalDeclaration::Declaration(value) => value.kind == DeclarationKind::Override,
        GlobalDeclaration::Function(function) => {
            GENERATED.contains(&function.ident.name().as_str())
        }
        _ => false,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let output = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(output.join("layout.rs"), shared::layout()? + &kinds::rust())?;
    std::fs::write(output.join("flags.rs"), shared::flags()?)?;
    let mut linker =
        Wesl::new("shaders").set_custom_resolver(Choosers(FileResolver::new("shaders")));
    // Names stay as they are written, so that flags and generated code can refer to them.
    linker.set_mangler(ManglerKind::None);
    for folder in STAGE_FOLDERS {
        linker.set_feature("simulates", folder == "simulation");
        for entry in std::fs::read_dir(format!("shaders/{folder}"))? {
            let file = entry?.path();
            let text = std::fs::read_to_string(&file)?;
            let Some(name) = file.file_stem().and_then(|name| name.to_str()) else { continue };
            if !text.contains("@compute") && !text.contains("@fragment") {
                continue;
            }
            let mut linked = linker
                .compile(&format!("package::{folder}::{name}").parse()?)
                .inspect_err(|error| eprintln!("{error}"))
                .map_err(|_| "a shader cannot be linked")?
                .syntax;
            linked.global_declarations.retain(|declaration| !is_added_later(declaration));
            std::fs::write(output.join(format!("{name}.wgsl")), linked.to_string())?;
        }
    }
    Ok(())
}
