//! Scenes drawn at random from every key of the format.

use motes::glam::{Vec3, Vec4};
use motes::scene::format::{self, Bounds, Entry, Kind, Presence};
use motes::scene::{Emitter, Key, Preset, Shape, Varied};
use motes::{Canvas, Error, Mode, Scene};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRng};

use crate::support::*;

pub const FILES: &[(&str, &[u8])] = &[
    ("a.csv", b"x,y,z,vx,birth\n0,0.1,0,1,0\n0.25,0,-1,0,0.125"),
    ("a.fga", include_bytes!("../reference/flow.fga")),
    ("a.ttf", epaint_default_fonts::HACK_REGULAR),
    ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0.5\nf 1 2 3"),
    ("a.png", include_bytes!("../reference/quadrants.png")),
];
const NAMES: &[&str] = &["'a'", "'é \"b\"'", "\"\\n=[#火\""];

struct Dice {
    rng: TestRng,
    /// How often a number is an end of its bounds, or lies anywhere between them.
    wild: f64,
    has_parameters: bool,
}

impl Dice {
    fn chance(&mut self, share: f64) -> bool {
        self.rng.random_bool(share)
    }

    fn pick<'a, T>(&mut self, list: &'a [T]) -> &'a T {
        &list[self.rng.random_range(0..list.len())]
    }

    fn number(&mut self, entry: &Entry) -> f64 {
        let Bounds(least, most, _) = entry.bounds;
        if self.chance(self.wild) {
            let size = 10_f64.powf(self.rng.random_range(-12.0..9.0));
            return self.pick(&[least, most, 0.0, size, -size, 1e-40]).clamp(least, most);
        }
        let [least, most] = entry.usual;
        let number = self.rng.random_range(least..=most);
        if self.chance(0.5) { (number * 4.0).ceil() / 4.0 } else { number }.min(most)
    }

    /// Two values, of which the second is nowhere below the first.
    fn ends(&mut self, kind: Kind, entry: &Entry) -> [String; 2] {
        let length = match kind {
            Kind::Number => 1,
            Kind::Vector | Kind::Scale => 3,
            _ => 4,
        };
        let pairs: Vec<_> = (0..length).map(|_| (self.number(entry), self.number(entry))).collect();
        [f64::min, f64::max].map(|end| match &pairs[..] {
            &[(a, b)] => format!("{:?}", end(a, b)),
            _ => format!("{:?}", pairs.iter().map(|&(a, b)| end(a, b)).collect::<Vec<_>>()),
        })
    }

    fn pairs(&mut self, kind: Kind, share: f64) -> Vec<String> {
        let (mut pairs, mut entries) = (Vec::new(), Vec::<&Entry>::new());
        match kind {
            Kind::Table(all) => entries.extend(all),
            Kind::Tagged(tagged) => {
                let variant = self.pick(tagged.variants);
                pairs.push(format!("{} = '{}'", tagged.common[0].name, variant.name));
                entries.extend(tagged.common[1..].iter().chain(variant.own));
            }
            _ => unreachable!(),
        }
        // A prop has a mesh already.
        for entry in entries.into_iter().filter(|entry| entry.name != "heightfield") {
            // They rule out so much else that they must be rare.
            let share = if COUPLING_KEYS.contains(&entry.name) { 0.1 * share } else { share };
            if entry.presence == Presence::Required || self.chance(share) {
                pairs.push(format!("{} = {}", entry.name, self.value(entry.kind, entry)));
            }
        }
        pairs
    }

    fn value(&mut self, kind: Kind, entry: &Entry) -> String {
        let is_plain = matches!(kind, Kind::Number | Kind::Vector | Kind::Scale | Kind::Color);
        if is_plain && self.has_parameters && entry.can_be_driven() && self.chance(0.2) {
            return format!("{{ parameter = 'n', times = {} }}", self.ends(kind, entry)[0]);
        }
        match kind {
            Kind::Parameters => {
                self.has_parameters = true;
                format!("{{ n = {}, 'é b' = '#f80' }}", self.pick(&["1", "0.5", "0"]))
            }
            Kind::Choices(names) => format!("['{}', '{}']", self.pick(names), self.pick(names)),
            Kind::Flag => self.chance(0.5).to_string(),
            Kind::Whole => (self.number(entry).ceil() as i64).to_string(),
            Kind::Color if self.chance(0.3) => format!("'#{:08X}'", self.rng.random::<u32>()),
            Kind::Number | Kind::Vector | Kind::Scale | Kind::Color => {
                let end = self.rng.random_range(0..2);
                self.ends(kind, entry)[end].clone()
            }
            Kind::Text | Kind::EmitterName => self.pick(NAMES).to_string(),
            Kind::EmitterNames => format!("[{}]", self.pick(NAMES)),
            Kind::Wgsl => entry.value(),
            Kind::File { built_in: names @ [_, ..], .. } if self.chance(0.7) => {
                format!("'{}'", self.pick(names))
            }
            Kind::File { extensions, .. } => format!("'a.{}'", extensions[0]),
            Kind::Choice(names) if self.chance(0.2) => {
                format!("'{}'", self.pick(names).to_uppercase())
            }
            Kind::Choice(names) => format!("'{}'", self.pick(names)),
            Kind::Varied { of, .. } if self.chance(0.5) => self.value(*of, entry),
            Kind::Varied { of, per_burst, clamp } => {
                let clamp = clamp && self.chance(0.4);
                let beyond = Entry { bounds: Bounds::ANY, usual: [-1.0, 2.0], ..*entry };
                let [min, max] = self.ends(*of, if clamp { &beyond } else { entry });
                let per = if per_burst && self.chance(0.2) { "burst" } else { "particle" };
                format!("{{ min = {min}, max = {max}, per = '{per}', clamp = {clamp} }}")
            }
            Kind::Keys { of, .. } => {
                let (mut time, mut keys) = (0.0, Vec::new());
                for _ in 0..self.rng.random_range(1..5) {
                    let (value, ease) =
                        (self.value(*of, entry), self.value(format::KEY[2].kind, entry));
                    keys.push(format!("{{ time = {time:?}, value = {value}, ease = {ease} }}"));
                    time += if self.chance(self.wild) { 1e-7 } else { 0.3 };
                }
                format!("[{}]", keys.join(", "))
            }
            Kind::Table(_) | Kind::Tagged(_) => {
                format!("{{ {} }}", self.pairs(kind, 0.5).join(", "))
            }
            Kind::Either(first, second) => {
                let kind = **self.pick(&[first, second]);
                self.value(kind, entry)
            }
            Kind::List { .. } => unreachable!(),
        }
    }

    /// Any keys with any values, a line for each.
    fn lines(&mut self, most_emitters: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in format::ROOT {
            match entry.kind {
                Kind::List { of, .. } => {
                    let counts = if entry.name == "emitter" { 1..=most_emitters } else { 0..=2 };
                    for _ in 0..self.rng.random_range(counts) {
                        lines.push(format!("[[{}]]", entry.name));
                        lines.extend(self.pairs(*of, 0.35));
                    }
                }
                _ if self.chance(0.6) => {}
                Kind::Table(_) => {
                    lines.push(format!("[{}]", entry.name));
                    lines.extend(self.pairs(entry.kind, 0.4));
                }
                kind => lines.push(format!("{} = {}", entry.name, self.value(kind, entry))),
            }
        }
        lines
    }
}

/// The text of a valid scene: random lines, less those that the reader finds fault with.
pub fn valid_source(wild: f64, most_emitters: usize) -> impl Strategy<Value = String> {
    let draw = move |(), rng| {
        let mut lines = Dice { rng, wild, has_parameters: false }.lines(most_emitters);
        for _ in 0..8 {
            let source = lines.join("\n");
            let Err(Error::Input(error)) = Scene::from_memory(&source, FILES) else {
                return Some(source);
            };
            for line in error.faults().filter_map(|fault| fault.line()) {
                match &mut lines[line - 1] {
                    heading if heading.starts_with('[') => return None,
                    life if life.starts_with("life") => *life = "life = 1".into(),
                    other => other.clear(),
                }
            }
        }
        None
    };
    Just(()).prop_perturb(draw).prop_filter_map("no valid scene is left", |source| source)
}

/// `MOTES_SCENES=1000` tries so many times more.
pub fn cases(usual: u32) -> ProptestConfig {
    let times = std::env::var("MOTES_SCENES").map_or(1, |times| times.parse().unwrap());
    let (cases, rng_seed) = (usual * times, RngSeed::Fixed(6));
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

fn saved_and_loaded(scene: &Scene) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    let path =
        folder.path().join("my \"scène\".toml".replace('"', if cfg!(windows) { "" } else { "\"" }));
    scene.save(&path).unwrap();
    Scene::load(&path).unwrap()
}

#[test]
fn presets_and_scenes_from_code_survive_saving() {
    let ranged = Emitter::bursts("", 3, 0.1)
        .position(Vec3::ZERO..=Vec3::ONE)
        .shape(Shape::sphere(7.038_531e-26).hollow(true))
        .gradient([Key::new(0.5, Vec4::ONE)])
        .color(Varied::between(Vec4::ZERO, Vec4::ONE).per_burst());
    let presets = Preset::ALL.iter().map(|preset| preset.scene().unwrap());
    for scene in presets.chain([Scene::new([ranged]).seed(u64::MAX)]) {
        assert_eq!(saved_and_loaded(&scene), scene);
    }
}

#[test]
fn a_fired_image_gains_no_births_by_saving() {
    let keys = "life = 1; position = { shape = 'image', file = 'tests/reference/quadrants.png', each = true }";
    let mut scene = emitter(keys);
    assert!(scene.peak().alive > 0);
    scene.emitters[0].births = motes::scene::Births::Host;
    assert_eq!(saved_and_loaded(&scene).peak().alive, 0);
}

#[test]
fn a_failed_save_is_an_error_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("taken.toml")).unwrap();
    let outcome = emitter("life = 1").save(folder.path().join("taken.toml"));
    assert!(matches!(outcome, Err(Error::Write { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn any_valid_scene_survives_saving_and_loading(source in valid_source(0.2, 3)) {
        let scene = Scene::from_memory(&source, FILES).unwrap();
        prop_assert_eq!(&saved_and_loaded(&scene), &scene);
        prop_assert!(scene.peak().alive <= 3_000_000_000);
    }

    #[test]
    fn a_mutated_scene_gives_a_scene_or_a_located_error(
        source in valid_source(0.1, 3),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[]\\[{}=,.'\"#\\\\\n\r0-9a-e火-]{0,3}"), 1..6),
    ) {
        let mut source = source;
        for (place, length, text) in edits {
            let start = source.floor_char_boundary(place.index(source.len() + 1));
            source.replace_range(start..source.floor_char_boundary(start + length), &text);
            match Scene::from_memory(&source, FILES) {
                Ok(scene) => prop_assert!(scene.validate().is_ok()),
                Err(Error::Input(error)) => prop_assert!(error.line().is_some(), "{error}"),
                Err(other) => panic!("{other}"),
            }
        }
    }
}

proptest! {
    // Each compiles shaders of its own, which takes seconds on a software driver.
    #![proptest_config(cases(6))]

    #[test]
    fn any_valid_scene_runs_to_finite_values(source in valid_source(0.25, 2)) {
        let scene = Scene::from_memory(&source, FILES).unwrap();
        let scene = scene.with_particles(200).unwrap_or(scene);
        let (gpu, peak) = (Gpu::new(), scene.peak());
        // Slots and ticks cost time, and hold no new values.
        let bytes = motes::Simulation::bytes_needed(&gpu.device, &scene, Default::default());
        let lives: f64 = scene.emitters.iter().map(|emitter| emitter.life.max).sum();
        prop_assume!(peak.alive > 0 && bytes.unwrap() < 5_000_000 && lives * f64::from(scene.tick_rate * scene.substeps()) < 5e3);
        let mut simulation = gpu.start(&scene, Mode::Compute);
        for later in [0.0, 0.71] {
            for particle in particles_at(&mut simulation, peak.picture_time.seconds() + later) {
                let vectors = particle.position.is_finite() && particle.velocity.is_finite();
                let numbers = [particle.age, particle.life, particle.size].map(f32::is_finite);
                prop_assert!(vectors && particle.color.is_finite() && numbers == [true; 3], "{particle:?}\n{source}");
            }
        }
        Canvas::new(&gpu.device, [16, 16]).unwrap().picture(&simulation).unwrap();
    }
}
