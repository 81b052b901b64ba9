//! The folders that have a file for each kind of shape, field and collider.

const FOLDERS: [&str; 3] = ["shapes", "fields", "colliders"];
/// The file in each that chooses among the others.
pub const CHOOSER: &str = "any";

struct Kind {
    name: String,
    /// From 1.
    number: u32,
    reads_texels: bool,
}

fn kinds(folder: &str) -> Vec<Kind> {
    let files = std::fs::read_dir(format!("shaders/{folder}")).expect("the folder is there");
    let mut files: Vec<_> = files.flatten().map(|file| file.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "wesl"));
    files.sort();
    let names = files.iter().filter_map(|file| Some((file.file_stem()?.to_str()?, file)));
    let kind = |(number, (name, file)): (u32, (&str, _))| Kind {
        name: name.into(),
        number,
        reads_texels: std::fs::read_to_string(file).is_ok_and(|text| text.contains("shape_texel")),
    };
    (1..).zip(names.filter(|&(name, _)| name != CHOOSER)).map(kind).collect()
}

/// `source`, with its line of placeholders once for each kind in `folder`.
pub fn chooser(folder: &str, source: &str) -> String {
    let filled = |line: &str, kind: &Kind| {
        line.replace("KIND_NAME", &kind.name)
            .replace("KIND_NUMBER", &format!("{}u", kind.number))
            .replace("KIND_READS_TEXELS", &kind.reads_texels.to_string())
    };
    let expanded = |line: &str| match line.contains("KIND_NAME") {
        true => kinds(folder).iter().map(|kind| filled(line, kind)).collect(),
        false => line.to_owned(),
    };
    source.split_inclusive('\n').map(expanded).collect()
}

/// A module for each folder, with its kinds' numbers. So a kind without a shader does not compile.
pub fn rust() -> String {
    let module = |folder: &str| {
        let constant = |Kind { name, number, .. }| {
            format!("    pub const {}: u32 = {number};\n", name.to_uppercase())
        };
        let mut constants: String = kinds(folder).into_iter().map(constant).collect();
        let readers = kinds(folder).into_iter().filter(|kind| kind.reads_texels);
        let readers: Vec<u32> = readers.map(|kind| kind.number).collect();
        if !readers.is_empty() {
            constants += &format!("    pub const READ_TEXELS: &[u32] = &{readers:?};\n");
        }
        format!("pub mod {folder} {{\n{constants}}}\n")
    };
    FOLDERS.map(module).concat()
}
