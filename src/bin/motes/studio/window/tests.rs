//! Whole frames of the studio on a real device, with a texture in place of the window.

use clap::Parser;
use egui::{Event, Key, Modifiers, RawInput, pos2, vec2};

use super::frame::Studio;
use super::screen::Screen;
use crate::cli::Cli;
use crate::failure::{Failure, Outcome};
use crate::gpu::{Gpu, GpuArgs};
use crate::studio::args::ViewArgs;
use crate::studio::editor::{List, Selection};
use crate::studio::request::Question;
use crate::studio::stage::{pictures, screenshot};

const DOT: &str = "[[emitter]]\ncount = 1\nlife = 9\nsize = 20\ncolor = '#00ff00'\nsprite = 'square'\nforce = [0, 0.25, 0]\n";

struct Offscreen {
    args: GpuArgs,
    size: [u32; 2],
    is_unplugged: bool,
    frame: Option<wgpu::TextureView>,
}

impl Screen for Offscreen {
    fn open_gpu(&mut self) -> Outcome<(Gpu, wgpu::TextureFormat)> {
        if self.is_unplugged {
            return Err(Failure::check("unplugged"));
        }
        Ok((self.args.open()?, pictures::FORMAT))
    }

    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn acquire(&mut self, gpu: &Gpu, size: [u32; 2]) -> Option<wgpu::TextureView> {
        self.frame = Some(pictures::texture(&gpu.device, size).create_view(&Default::default()));
        self.frame.clone()
    }

    fn present(&mut self, _: &Gpu) {}
}

struct Rig {
    studio: Studio<Offscreen>,
    context: egui::Context,
    scale: f32,
    folder: tempfile::TempDir,
}

impl Rig {
    fn new(scene: &str, flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.toml");
        std::fs::write(&path, scene).unwrap();
        let words: Vec<_> =
            [path.to_str().unwrap(), "--paused"].into_iter().chain(flags.split(' ')).collect();
        let (args, context) = (ViewArgs::of(&words), egui::Context::default());
        let screen = Offscreen {
            args: args.gpu.clone(),
            size: [800, 600],
            is_unplugged: false,
            frame: None,
        };
        let studio = Studio::new(args.panels().unwrap(), context.clone(), screen).unwrap();
        Self { studio, context, scale: 1.0, folder }
    }

    fn frame(&mut self, events: Vec<Event>) {
        let mut input = RawInput { events, predicted_dt: 0.1, ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.scale);
        self.studio.frame(|| input);
    }

    /// Runs frames until the studio asks for no more.
    fn settle(&mut self) {
        let is_idle = (0..100).any(|frame| {
            self.frame(Vec::new());
            while self.studio.report.is_preparing() {
                std::thread::sleep(std::time::Duration::from_millis(20));
                self.frame(Vec::new());
            }
            frame > 1 && !self.context.requested_repaint_last_pass()
        });
        assert!(is_idle, "a paused studio goes on drawing");
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.frame(
            [true, false]
                .map(|pressed| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                })
                .into(),
        );
        self.settle();
    }

    fn gpu(&self) -> &Gpu {
        &self.studio.graphics.as_ref().unwrap().gpu
    }

    fn pixels(&self) -> Vec<u8> {
        screenshot::read(self.gpu(), self.studio.screen.frame.as_slice()).unwrap().1
    }

    /// Right of the inspector, which has swatches of the same colours.
    fn count(&self, color: [u8; 3]) -> usize {
        self.pixels()
            .chunks(4)
            .enumerate()
            .filter(|(at, pixel)| at % 800 >= 320 && pixel[..3] == color)
            .count()
    }

    /// Drops a sprite on the emitter, which is an edit.
    fn edit(&mut self) {
        #[derive(Debug)]
        struct Dropped(std::path::PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &std::path::Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        let path = self.folder.path().join("white.png");
        image::RgbImage::from_pixel(2, 2, image::Rgb([255; 3])).save(&path).unwrap();
        self.studio.frame(|| RawInput {
            dropped_files: vec![std::sync::Arc::new(Dropped(path))],
            ..Default::default()
        });
    }
}

#[test]
fn it_outlives_any_size_and_a_lost_device_with_its_edits() {
    let mut rig = Rig::new(DOT, "--time 2");
    rig.settle();
    rig.edit();
    assert_eq!(rig.count([0, 255, 0]), 400, "the edit's own frame has the whole picture");
    rig.settle();
    let first = rig.pixels();
    for size in [[0, 0], [1, 1], [rig.gpu().device.limits().max_texture_dimension_2d + 1, 9]] {
        rig.studio.screen.size = size;
        (0..2).for_each(|_| rig.frame(Vec::new()));
    }
    rig.studio.screen.size = [800, 600];
    rig.settle();
    assert_eq!(rig.studio.panels.notice, None);

    // The GPU's times are in the last line, and are never the same twice.
    let above_status = ..4 * 800 * 570;
    assert!(rig.pixels()[above_status] == first[above_status]);
    rig.gpu().device.destroy();
    rig.settle();
    assert!(rig.studio.panels.notice.take().unwrap().contains("the device was lost"));
    rig.settle();
    assert!(rig.pixels()[above_status] == first[above_status]);
    assert_eq!(rig.studio.title(), "a.toml * - Motes");

    rig.studio.screen.is_unplugged = true;
    rig.gpu().device.destroy();
    rig.frame(Vec::new());
    rig.press(Modifiers::COMMAND, Key::S);
    assert!(rig.studio.title().contains("waiting for the GPU"));
    assert!(
        std::fs::read_to_string(rig.folder.path().join("a.toml")).unwrap().contains("white.png")
    );
}

#[test]
fn a_count_that_does_not_fit_is_a_message() {
    let mut rig = Rig::new(DOT, "--particles 10M --memory 1MB");
    rig.settle();
    assert!(rig.studio.report.problem.as_ref().unwrap().contains("GPU memory"));
    rig.press(Modifiers::COMMAND, Key::N);
    assert_eq!((&rig.studio.report.problem, rig.studio.report.pictures.len()), (&None, 1));
}

#[test]
fn euler_leaves_the_bound_and_shows_in_the_difference() {
    let mut rig = Rig::new(
        &DOT.replace(
            "[[emitter]]",
            "tick_rate = 10\n[[emitter]]\nposition = [0, -0.5, 0]\nvelocity = [0.125, 0, 0]",
        ),
        "--time 2 --compare",
    );
    rig.settle();
    assert!(rig.studio.report.errors.latest.unwrap().share_of_bound < 1.0);
    assert_eq!(rig.count([255, 0, 0]), 0);

    rig.press(Modifiers::NONE, Key::E);
    // Euler runs ahead by a t dt / 2, after 20 ticks.
    let (error, bound) =
        (0.25 * 2.0 * 0.1 / 2.0, (20.0 + 100.0) * (0.5 + 0.25 + 0.5) / 2f32.powi(24));
    let share = rig.studio.report.errors.latest.unwrap().share_of_bound;
    assert!((share * bound / error - 1.0).abs() < 1e-3, "{share}");
    // That is about three rows, above the square and below it.
    assert!((2 * 20 * 2..=2 * 20 * 4).contains(&rig.count([255, 0, 0])));
}

#[test]
fn the_render_command_gives_the_screenshot_of_a_steered_dense_view() {
    let keys = "[camera]\nfar = 1.5\nfov = [{ time = 0, value = 80 }, { time = 3, value = 40 }]\n";
    let mut rig = Rig::new(
        &format!("{keys}{DOT}position = {{ shape = 'sphere', radius = 0.4 }}"),
        "--time 0.7 --seed 3 --particles 9",
    );
    (rig.scale, rig.studio.screen.size) = (2.0, [1280, 800]);
    rig.settle();
    let (from, to) = (pos2(500.0, 250.0), pos2(560.0, 230.0));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let scroll = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, -200.0),
        source: egui::MouseWheelSource::Wheel,
        phase: egui::TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    // A whole drag within one slow frame counts too.
    let moved = Event::PointerMoved;
    rig.frame(vec![moved(from), button(from, true), moved(to), button(to, false)]);
    rig.settle();
    let look = rig.studio.graphics.as_ref().unwrap().stage.look().unwrap();
    assert!(look.camera.eye.x < -0.1, "{:?}", look.camera);
    rig.frame(vec![scroll]);
    rig.settle();
    let folder = rig.folder.path().to_owned();
    std::fs::write(folder.join("a-001.png"), "taken").unwrap();
    rig.press(Modifiers::NONE, Key::F12);
    assert!(rig.studio.panels.notice.as_ref().unwrap().ends_with("a-002.png"));
    assert_eq!(std::fs::read(folder.join("a-001.png")).unwrap(), b"taken");

    let look = rig.studio.graphics.as_ref().unwrap().stage.look().unwrap();
    let [command, _] = rig.studio.panels.commands(look).unwrap();
    assert!(
        ["--eye", "--far", "--fov", "--reference-height"].iter().all(|flag| command.contains(flag)),
        "{command}"
    );
    let mut words = shlex::split(&command).unwrap();
    words[4] = folder.join(&words[4]).display().to_string();
    crate::run(Cli::parse_from(words).command.unwrap()).unwrap();
    let [shown, rendered] = ["a-002.png", "a-still.png"]
        .map(|name| image::open(folder.join(name)).unwrap().into_rgb8());
    assert!(
        shown == rendered && shown.pixels().filter(|pixel| pixel.0 == [0, 255, 0]).count() > 1000
    );
}

#[test]
fn frames_go_on_with_the_last_picture_while_an_edit_compiles() {
    let mut rig = Rig::new(DOT, "--time 2");
    rig.frame(Vec::new());
    assert!(rig.studio.report.compiling.is_some_and(|share| share < 1.0));
    rig.settle();
    let compare = Event::Key {
        key: Key::Num3,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    rig.frame(vec![compare]);
    assert!(rig.studio.report.is_preparing());
    assert_eq!(rig.studio.report.pictures.len(), 1);
    assert!(rig.count([0, 255, 0]) > 0);
    rig.settle();
    assert_eq!(rig.studio.report.pictures.len(), 3);
}

#[test]
fn with_no_scene_and_no_count_the_adapter_decides_and_it_says_so() {
    let open = |words: &[&str]| {
        let args = ViewArgs::of(words);
        let screen =
            Offscreen { args: args.gpu.clone(), size: [9, 9], is_unplugged: false, frame: None };
        let studio = Studio::new(args.panels().unwrap(), egui::Context::default(), screen).unwrap();
        let playable = studio.graphics.as_ref().unwrap().gpu.playable_particles();
        (studio.panels.setup().particles, playable, studio.panels.notice)
    };
    let (count, playable, notice) = open(&[]);
    assert_eq!(count, Some(playable));
    assert!(notice.unwrap().contains(&crate::terminal::count(playable)));
    assert_eq!(open(&["--particles", "77"]), (Some(77), playable, None));
    assert_eq!(open(&["nebula"]), (None, playable, None));
}

#[test]
fn overdraw_counts_every_layer_however_clear() {
    let layers = |count: u32, x: f32| {
        format!(
            "[[emitter]]\ncount = {count}\nlife = 9\nsize = 20\ncolor = [1, 1, 1, 0.1]\nposition = [{x}, 0.3, 0]\n"
        )
    };
    let mut rig = Rig::new(
        &format!("[hdr]\n{}{}{}", layers(3, -0.4), layers(4, 0.0), layers(300, 0.4)),
        "--time 1",
    );
    rig.settle();
    rig.press(Modifiers::NONE, Key::V);
    let targets = &rig.studio.graphics.as_ref().unwrap().stage.pictures.targets;
    let (_, pixels) = screenshot::read(rig.gpu(), targets).unwrap();
    let counts = crate::studio::request::HEAT
        .map(|color| pixels.chunks(4).filter(|pixel| *pixel == color).count());
    assert_eq!(counts[1..], [0, 400, 400, 0, 0, 0, 0, 400]);
}

#[test]
fn a_click_on_particles_selects_their_emitter_which_is_counted_timed_and_framed() {
    let thrown = "[[emitter]]\ncount = 7\nlife = 9\nsize = 10\nposition = [-0.5, 0, 0]\nvelocity = [0.5, -0.2, 0]\n";
    let mut rig = Rig::new(&format!("{DOT}{thrown}color = '#ff00ff'"), "--time 2");
    rig.settle();
    let at = rig.pixels().chunks(4).position(|pixel| pixel[..3] == [255, 0, 255]).unwrap();
    let pos = pos2((at % 800) as f32, (at / 800 + 3) as f32);
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    rig.frame(vec![Event::PointerMoved(pos)]);
    rig.frame(
        [true, false]
            .map(|pressed| Event::PointerButton { pos, button, pressed, modifiers })
            .into(),
    );
    rig.settle();
    assert_eq!(rig.studio.panels.editor.selection(), Selection::Part(List::Emitter, 1));
    assert!(rig.studio.report.emitters.iter().map(|own| own.alive).eq([1, 7]));

    rig.studio.panels.question = Some(Question::Costs);
    while {
        rig.settle();
        rig.studio.report.is_timing
    } {}
    assert_eq!((rig.studio.report.costs.len(), &rig.studio.report.problem), (2, &None));

    rig.press(Modifiers::NONE, Key::Period);
    // Half way from the emitter to its particles, but for its mark.
    let target = rig.studio.graphics.as_ref().unwrap().stage.look().unwrap().camera.target;
    assert!(target.abs_diff_eq(motes::glam::vec3(0.0, -0.2, 0.0), 0.03), "{target}");
}
