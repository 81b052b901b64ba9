//! The source's one-way flow: folders use only those before them, and no files use each other in a
//! circle. A file uses another if it names something that the other defines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The library's top modules, each of which may use only those before it.
const FLOW: &str = "instance_id mode error time bounds color hash spelling layout draft assets scene schedule \
                    import gpu simulation particles draw inspect warmup verify measure traits";

type Name = Vec<String>;

#[derive(Default)]
struct File {
    imports: BTreeMap<String, Name>,
    /// The paths in its code, as they are written.
    paths: Vec<Name>,
}

impl File {
    fn read(&mut self, code: TokenStream) {
        let tokens: Vec<TokenTree> = code.into_iter().collect();
        let word = |at: usize| {
            tokens.get(at).map(ToString::to_string).unwrap_or_default().replace("r#", "")
        };
        let mut at = 0;
        while at < tokens.len() {
            match &tokens[at] {
                TokenTree::Ident(_) if word(at) == "mod" => {
                    at += 1 + usize::from(word(at + 1) == "tests")
                }
                TokenTree::Ident(_) if word(at) == "use" && word(at + 1) != "<" => {
                    let end = (at..).find(|&end| word(end) == ";").unwrap();
                    // What a macro imports, it imports where it is used.
                    if word(at + 1) != "$" {
                        self.import(Vec::new(), &tokens[at + 1..end]);
                    }
                    at = end;
                }
                TokenTree::Ident(_) if word(at.wrapping_sub(1)) != "." => {
                    let mut path = vec![word(at)];
                    while word(at + 1) == ":" && word(at + 2) == ":" {
                        at += 3;
                        path.push(word(at));
                    }
                    self.paths.push(path);
                }
                TokenTree::Group(group) => self.read(group.stream()),
                _ => {}
            }
            at += 1;
        }
    }

    fn import(&mut self, mut path: Name, tokens: &[TokenTree]) {
        let mut words = tokens.iter().filter(|token| !matches!(token, TokenTree::Punct(_)));
        let mut alias = None;
        while let Some(token) = words.next() {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                    let members = inner.split(|token| token.to_string() == ",");
                    return members
                        .filter(|own| !own.is_empty())
                        .for_each(|own| self.import(path.clone(), own));
                }
                _ if token.to_string() == "as" => alias = words.next().map(ToString::to_string),
                _ if token.to_string() == "self" && !path.is_empty() => {}
                _ => path.push(token.to_string().replace("r#", "")),
            }
        }
        self.imports.insert(alias.or(path.last().cloned()).unwrap(), path);
    }
}

/// The files of a crate, by their modules.
#[derive(Default)]
struct Crate(BTreeMap<Name, File>);

impl Crate {
    fn load(folder: &str) -> Self {
        let mut own = Self::default();
        own.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[]);
        own
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in folder.read_dir().unwrap().map(|file| file.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let inner = [module, &[stem.into()]].concat();
            match stem {
                "bin" | "tests" | "translation" => {}
                _ if path.is_dir() => self.add_folder(&path, &inner),
                _ if path.extension().unwrap() != "rs" => {}
                "mod" | "lib" | "main" => {
                    self.add(module.into(), &std::fs::read_to_string(&path).unwrap())
                }
                _ => self.add(inner, &std::fs::read_to_string(&path).unwrap()),
            }
        }
    }

    fn add(&mut self, module: Name, code: &str) {
        self.0.entry(module).or_default().read(code.parse().unwrap());
    }

    /// The file that defines what `path` names in `module`, if that is in this crate.
    fn home(&self, module: &[String], path: &[String]) -> Option<Name> {
        let (first, rest) = path.split_first()?;
        let (child, import) = ([module, &path[..1]].concat(), self.0[module].imports.get(first));
        match first.as_str() {
            "crate" => self.home(&[], rest),
            "self" => self.home(module, rest),
            "super" => self.home(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.home(&child, rest),
            _ => match import.filter(|import| import[0] != *first) {
                Some(import) => self.home(module, &[import, rest].concat()),
                None => Some(module.into()),
            },
        }
    }

    fn uses(&self, module: &Name) -> BTreeSet<Name> {
        let homes = self.0[module].paths.iter().filter_map(|path| self.home(module, path));
        homes.filter(|home| home != module).collect()
    }

    /// The files that lie on a circle.
    fn circles(&self) -> Vec<String> {
        let mut left: BTreeMap<_, _> =
            self.0.keys().map(|own| (own.clone(), self.uses(own))).collect();
        loop {
            let before = left.clone();
            left.retain(|own, used| {
                used.iter().any(|other| before.contains_key(other))
                    && before.values().any(|others| others.contains(own))
            });
            if left.len() == before.len() {
                return left.keys().map(|own| own.join("::")).collect();
            }
        }
    }
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let mut planted = Crate::default();
    planted.add(vec![], "mod a; mod b; mod c; pub use b::B;");
    planted.add(vec!["a".into()], "use crate::{B as Other}; pub struct A(Other);");
    planted.add(vec!["b".into()], "pub struct B(Box<super::a::A>);");
    planted.add(vec!["c".into()], "pub struct C(crate::B);");
    assert_eq!(planted.circles(), ["a", "b"]);

    for folder in ["src", "src/bin/motes"] {
        assert_eq!(Crate::load(folder).circles(), [""; 0], "in {folder}");
    }
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let library = Crate::load("src");
    let place = |module: &Name| {
        FLOW.split_whitespace().position(|own| Some(own) == module.first().map(|top| &**top))
    };
    for module in library.0.keys().filter(|module| !module.is_empty()) {
        for used in library.uses(module) {
            assert!(
                place(&used).expect("it is in the flow") <= place(module).unwrap(),
                "{module:?} uses {used:?}"
            );
        }
    }
}
