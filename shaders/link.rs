//! The build script. It links each stage's imports into one WGSL text, which lacks only its flags
//! and a scene's own code; `src/gpu/shader.rs` adds those.

mod kinds;
mod shared;

use std::borrow::Cow;
use std::error::Error;
use std::path::PathBuf;

use wesl::syntax::{DeclarationKind, GlobalDeclaration};
use wesl::{FileResolver, Mangler, ModulePath, ResolveError, Resolver, Wesl};

/// The names under which the folder `level` is linked, each with flags of its own.
const LEVELS: [&str; 6] = ["level0", "level1", "level2", "level3", "level4", "own"];
const STAGE_FOLDERS: [&str; 4] = ["simulation", "inspect", "draw", "post"];
/// The functions that are written for each scene. The shaders have stand-ins for them.
const GENERATED: [&str; 4] = ["_pull_of_fields", "_meet_colliders", "keep_few", "shade_by_user"];

fn level_of(path: &ModulePath) -> Option<&str> {
    path.components.first().map(String::as_str).filter(|folder| LEVELS.contains(folder))
}

struct Levels(FileResolver);

impl Resolver for Levels {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let mut file = path.clone();
        if level_of(path).is_some() {
            file.components[0] = "level".into();
        }
        let source = self.0.resolve_source(&file)?;
        Ok(match &file.components[..] {
            [folder, name] if name == kinds::CHOOSER => kinds::chooser(folder, &source).into(),
            _ => source,
        })
    }
}

/// Names stay as they are written, so that flags and generated code can refer to them.
struct LevelPrefix;

impl Mangler for LevelPrefix {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        level_of(path).map_or_else(|| item.into(), |level| format!("{level}_{item}"))
    }
}

fn is_added_later(declaration: &GlobalDeclaration) -> bool {
    match declaration {
        GlobalDeclaration::Declaration(value) => value.kind == DeclarationKind::Override,
        GlobalDeclaration::Function(function) => {
            GENERATED.iter().any(|name| function.ident.name().ends_with(name))
        }
        _ => false,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let output = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(output.join("layout.rs"), shared::layout()? + &kinds::rust())?;
    std::fs::write(output.join("flags.rs"), shared::flags()?)?;
    let mut linker = Wesl::new("shaders").set_custom_resolver(Levels(FileResolver::new("shaders")));
    linker.set_custom_mangler(LevelPrefix);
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
