//! Scenes that use every key and every kind. They are built from the declarations, so a new key joins
//! them by itself, and one that fits nowhere fails the test.

use std::collections::BTreeSet;

use motes::Scene;
use motes::scene::format::{self, Entry, Kind, Presence, Tagged, Variant};
use motes::verify::Settings;

use crate::random_scenes::FILES;
use crate::support::*;

/// A value that is not the key's default. The paths of the keys within it are added to `used`.
fn value(entry: &Entry, kind: Kind, path: &str, used: &mut Vec<String>) -> String {
    let [least, most] = entry.usual;
    // Keys differ, so that an eye is not its own target, nor above it.
    let share = 0.09 + 0.002 * entry.name.len() as f64;
    let number = |times: f64| least.max(0.0) + (most - least.max(0.0)) * share * times;
    match kind {
        Kind::Flag => (entry.value() != "true" || entry.presence == Presence::Optional).to_string(),
        Kind::Whole => number(1.0).ceil().to_string(),
        Kind::Number => number(1.0).to_string(),
        Kind::Vector | Kind::Scale => format!(
            "{:?}",
            [0, 1, 2].map(|axis| number([0.5, 1.0, 0.7][(axis + entry.name.len()) % 3]))
        ),
        Kind::Color => "[0.9, 0.6, 0.8, 0.7]".into(),
        Kind::Text => format!("'{path} {}'", used.len()),
        Kind::EmitterName | Kind::EmitterNames => "'a'".into(),
        Kind::Wgsl => entry.value(),
        Kind::File { extensions, .. } => format!("'a.{}'", extensions[0]),
        Kind::Choice(names) => format!("'{}'", names[1]),
        Kind::Choices(names) => format!("{names:?}"),
        Kind::Parameters => "{ power = 2, way = [0, 1, 0], tint = '#f80' }".into(),
        Kind::Varied { of: Kind::Color, .. } => "{ min = '#8888', max = '#fedc' }".into(),
        Kind::Varied { of, .. } => {
            let wider = Entry { usual: [least, most * 1.2], ..*entry };
            let [min, max] = [entry, &wider].map(|end| value(end, *of, path, used));
            format!("{{ min = {min}, max = {max} }}")
        }
        Kind::Keys { of, .. } => {
            let wider = Entry { usual: [least, most * 2.0], ..*entry };
            let [first, last] = [entry, &wider].map(|end| value(end, *of, path, used));
            format!(
                "[{{ time = 0, value = {first}, ease = 'in' }}, {{ time = 1, value = {last} }}]"
            )
        }
        Kind::Table(entries) => format!("{{ {} }}", pairs(entries, path, used).join(", ")),
        Kind::Either(first, Kind::Tagged(_)) => value(entry, *first, path, used),
        Kind::Either(_, second) => value(entry, *second, path, used),
        Kind::Tagged(tagged) => {
            let (tag, variant) = (tagged.common[0].name, &tagged.variants[0]);
            used.push(format!("{path}.{tag}"));
            let keys =
                [pairs(&tagged.common[1..], path, used), pairs(variant.own, path, used)].concat();
            format!("{{ {tag} = '{}', {} }}", variant.name, keys.join(", "))
        }
        Kind::List { .. } => unreachable!("each of its tables is a part of its own"),
    }
}

fn pairs(entries: &[Entry], within: &str, used: &mut Vec<String>) -> Vec<String> {
    let pair = |entry: &Entry| {
        let path = format!("{within}.{}", entry.name);
        let text = value(entry, entry.kind, &path, used);
        used.push(path);
        format!("{} = {text}", entry.name)
    };
    entries.iter().map(pair).collect()
}

#[derive(Default)]
struct Builder {
    lines: Vec<String>,
    used: Vec<String>,
}

impl Builder {
    fn scene(&self) -> motes::Result<Scene> {
        // The part that is being built may be the first emitter, or come before it.
        let source = self.lines.join("\n") + "\n[[emitter]]\nlife = 1";
        Scene::from_memory(&source, FILES)
    }

    /// Adds a table that starts with the `given` keys, and takes each of `others` that fits with them.
    fn table(&mut self, heading: &str, given: &str, others: &[Entry]) {
        let name = heading.trim_matches(['[', ']']);
        self.used.push(name.into());
        self.lines.push(heading.into());
        for line in given.split("; ").filter(|line| !line.is_empty()) {
            self.used.push(format!("{name}.{}", line.split(' ').next().unwrap()));
            self.lines.push(line.into());
        }
        // Muting would leave nothing to compare, so a part of its own has it.
        for entry in others.iter().filter(|entry| entry.name != "mute") {
            let known = self.used.len();
            let pair = pairs(&[*entry], name, &mut self.used);
            self.lines.extend(pair);
            if self.scene().is_err() {
                self.lines.pop();
                self.used.truncate(known);
            }
        }
    }

    /// All the keys of a variant, from its tag on.
    fn variant(&mut self, within: &str, tagged: &Tagged, variant: &Variant) -> Vec<String> {
        let tag = tagged.common[0].name;
        self.used.push(format!("{within}.{tag}"));
        let own = pairs(variant.own, &format!("{within}.{}", variant.name), &mut self.used);
        [vec![format!("{tag} = '{}'", variant.name)], own].concat()
    }
}

fn everything() -> Builder {
    let mut scene = Builder::default();
    let is_plain = |entry: &Entry| {
        entry.name != "loop" && !matches!(entry.kind, Kind::Table(_) | Kind::List { .. })
    };
    let top: Vec<Entry> = format::ROOT.iter().copied().filter(is_plain).collect();
    scene.table("", "", &top);
    scene.table("[camera]", "height = 6; near = -9; projection = 'orthographic'", format::CAMERA);
    scene.table("[bounds]", "center = [0, 1, 0]; half_size = [999, 999, 999]", &[]);
    scene.table("[world]", "", format::WORLD);
    scene.table("[hdr]", "", format::HDR);
    let independent = Vec::from_iter(
        format::EMITTER.iter().copied().filter(|own| !COUPLING_KEYS.contains(&own.name)),
    );
    scene.table("[[emitter]]", "name = 'a'; count = 9; life = 1.5; size = 1", &independent);
    let child = "parent = 'a'; on = 'death'; count = 2; life = 0.5; inherit_color = true";
    scene.table("[[emitter]]", &format!("{child}; inherit_normal = true"), &[]);
    scene.table("[[emitter]]", "rate = 9; life = 1; mesh = 'a.obj'; texture = 'a.png'; tumble = [9, 0, 0]; orientation = [0, 9, 0]; size = 0.1", &[]);
    scene.table(
        "[[emitter]]",
        "rate = 9; life = 1; velocity = [1, 0, 0]; size = 0.1; lit = true; normal_map = 'a.png'",
        &format::EMITTER
            .iter()
            .copied()
            .filter(|own| ["ribbon", "facing"].contains(&own.name))
            .collect::<Vec<_>>(),
    );
    scene.table("[[emitter]]", "rate = 9; life = 1; lit = true; self_shadow = 1", &[]);
    scene.table("[[prop]]", "mesh = 'a.obj'", format::PROP);
    scene.table("[[prop]]", "heightfield = 'a.png'; mute = true", &[]);
    scene.table("[[emitter]]", "rate = 9; rate_over_distance = 1; life = 1; mute = true", &[]);
    scene.table("[[emitter]]", "points = 'a.csv'; life = 1; space = 'local'", &[]);

    let Kind::Either(_, Kind::Tagged(shape)) =
        Kind::Table(format::EMITTER).entry("position").unwrap().kind
    else {
        panic!("a position can be a shape");
    };
    for variant in shape.variants {
        let mut keys = scene.variant("emitter.position", shape, variant);
        keys.extend(pairs(&shape.common[1..], "emitter.position", &mut scene.used));
        let position = keys.join(", ");
        scene.table(
            "[[emitter]]",
            &format!("rate = 9; life = 1; position = {{ {position} }}"),
            &[],
        );
    }
    for (name, tagged, last) in [
        ("field", &format::FIELD, "kind = 'radial'; mute = true"),
        ("collider", &format::COLLIDER, "kind = 'plane'; mute = true"),
        ("light", &format::LIGHT, "kind = 'sun'; mute = true"),
    ] {
        for variant in tagged.variants {
            let keys = scene.variant(name, tagged, variant).join("\n");
            scene.table(&format!("[[{name}]]"), &keys.replace("; ", ";"), &tagged.common[1..]);
        }
        scene.table(&format!("[[{name}]]"), last, &[]);
    }
    scene
}

#[test]
fn every_key_at_once_verifies() {
    let whole = everything();
    // A loop rules out `stop` and `points`, so a second scene has those.
    let mut looping = Builder::default();
    looping.table("", "loop = 1", &[]);
    looping.table("[[emitter]]", "rate = 20; life = 1", &[]);
    let mut coupled = Builder::default();
    let named = |entries: &[Entry], names: &[&str]| {
        Vec::from_iter(entries.iter().copied().filter(|own| names.contains(&own.name)))
    };
    coupled.table(
        "[domain]",
        "center = [0, 0, 0]; half_size = [1, 1, 1]; cell = 0.5; friction = 0.5",
        &[],
    );
    coupled.table(
        "[[emitter]]",
        "life = 1; position = { shape = 'sphere', radius = 0.6 }",
        &named(format::EMITTER, &["matter", "fill", "color_over_speed"]),
    );
    coupled.table(
        "[[emitter]]",
        "count = 9; life = 1",
        &named(format::EMITTER, &["flock", "contact"]),
    );

    let used = [&whole, &looping, &coupled]
        .into_iter()
        .flat_map(|own| &own.used)
        .map(|path| path.trim_start_matches('.'));
    let used: BTreeSet<&str> = used.collect();
    let unused: Vec<_> = every_key()
        .into_iter()
        .map(|(path, _)| path)
        .filter(|path| !used.contains(&**path))
        .collect();
    assert!(unused.is_empty(), "no scene has {unused:?}");

    for built in [whole, looping, coupled] {
        let report = Gpu::new().verify(&built.scene().unwrap(), Settings::default());
        let source = built.lines.join("\n");
        assert!(
            report.passed() && report.particles > 9,
            "{source}\n{:?}\n{report:?}",
            report.failures()
        );
    }
}
