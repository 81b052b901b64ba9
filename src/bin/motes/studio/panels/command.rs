//! The commands that give what the stage shows: to copy, and for the export dialog to run.

use std::path::{Path, PathBuf};

use egui::Ui;
use motes::glam::Vec3;
use motes::scene::Projection;
use motes::{Integrator, Mode, Renderer};

use super::Panels;
use super::export::Subject;
use crate::args::renderer_name;
use crate::studio::request::{Look, Show};

impl Panels {
    /// The scene's name, without the signs that mean a frame number or a flag.
    fn stem(&self) -> String {
        let name = self.editor.name();
        let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
        stem.trim_start_matches('-').replace(['#', '%'], "_")
    }

    /// Beside the scene's file, or else in the current folder.
    pub(super) fn screenshot_stem(&self) -> PathBuf {
        let stem = self.editor.argument().unwrap_or_default().with_file_name(self.stem());
        std::path::absolute(&stem).unwrap_or(stem)
    }

    /// For the present picture and for the loop range, or else why there are none.
    pub fn commands(&self, look: Look) -> Result<[String; 2], &'static str> {
        let unwritable = "The file's name cannot be written in a command. Save it under another.";
        let scene =
            self.editor.argument().ok_or("Save the scene first, so that a command can name it.")?;
        let scene = scene.to_str().ok_or(unwritable)?;
        let scene = if scene.starts_with('-') { format!("./{scene}") } else { scene.into() };
        let ([from, to], stem) = (self.clock.range(), self.stem());
        let settings = self.choices.overrides.settings.iter();
        let settings =
            Vec::from_iter(settings.map(|(name, value)| format!("--set={name}={value}")));
        let own = [
            Some(format!("--size {}x{}", look.size[0].max(1), look.size[1].max(1))),
            self.setup().particles.map(|particles| format!("--particles {particles}")),
            self.setup().seed.map(|seed| format!("--seed {seed}")),
        ];
        let flags =
            [own.into_iter().flatten().collect(), self.run_flags(), self.picture_flags(look)]
                .concat();
        let command = |ending: &str, times: String| {
            let output = format!("{stem}{ending}");
            let words = ["motes", "render", &scene, "-o", &output].into_iter();
            let named = shlex::try_join(words.chain(settings.iter().map(String::as_str)));
            Ok(format!("{} {times} {}", named.map_err(|_| unwritable)?, flags.join(" ")))
        };
        Ok([
            // Plain NAME.png is often the scene's sprite.
            command("-still.png", format!("--time {}", self.clock.time().seconds()))?,
            command(".mp4", format!("--from {} --to {}", from.seconds(), to.seconds()))?,
        ])
    }

    /// These and the picture's hold only numbers and fixed words, which need no quotes.
    fn run_flags(&self) -> Vec<String> {
        let flags = [
            (self.setup().show == Show::One(Mode::ClosedForm)).then_some("--mode closed-form"),
            (self.setup().integrator == Integrator::Euler).then_some("--integrator euler"),
        ];
        flags.into_iter().flatten().map(String::from).collect()
    }

    fn picture_flags(&self, look: Look) -> Vec<String> {
        let (scene, camera, renderer) = (self.scene(), look.camera, self.choices.renderer);
        let (rest, keys, is_steered) = (scene.camera, &scene.camera_keys, self.steered.is_some());
        let is_flat = camera.projection == Projection::Orthographic;
        let vector = |vector: Vec3| format!("{},{},{}", vector.x, vector.y, vector.z);
        let flags = [
            (renderer != Renderer::Auto).then(|| format!("--renderer {}", renderer_name(renderer))),
            is_steered.then(|| {
                format!("--eye {} --target {}", vector(camera.eye), vector(camera.target))
            }),
            (is_steered && camera.up != rest.up).then(|| format!("--up {}", vector(camera.up))),
            (is_steered && !is_flat && !keys.fov.is_empty())
                .then(|| format!("--fov {}", camera.fov)),
            (is_steered && is_flat).then(|| format!("--view-height {}", camera.height)),
            (camera.far != rest.far).then(|| format!("--far {}", camera.far)),
            (camera.reference_height.filter(|_| rest.reference_height.is_none()))
                .map(|height| format!("--reference-height {height}")),
        ];
        flags.into_iter().flatten().collect()
    }

    pub(super) fn export_subject(&self, look: Look) -> Subject {
        Subject {
            scene: self.scene().clone(),
            setup: self.setup(),
            is_outdated: self.editor.problem().is_some(),
            has_scene: self.editor.has_scene(),
            stem: self.screenshot_stem(),
            inputs: self.editor.files(),
            time: self.clock.time(),
            range: self.clock.range(),
            run_flags: self.run_flags(),
            picture_flags: self.picture_flags(look),
        }
    }

    pub(super) fn show_commands(&mut self, ui: &mut Ui, look: Look) {
        ui.heading("Render this view");
        let commands = match self.commands(look) {
            Ok(commands) => commands,
            Err(why) => return drop(ui.colored_label(ui.visuals().warn_fg_color, why)),
        };
        if self.editor.is_edited() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "The edits are not saved, so these commands leave them out. Save first.",
            );
        }
        if self.choices.solo.is_any() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "They know of no solo. Mute the other emitters, or use Export.",
            );
        }
        for (what, command) in ["this picture", "the loop range"].into_iter().zip(commands) {
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                if ui.button(format!("Copy for {what}")).clicked() {
                    ui.ctx().copy_text(command.clone());
                    self.notice = Some(format!("Copied the command for {what}"));
                    self.overlay = None;
                }
            });
            egui::Frame::canvas(ui.style()).inner_margin(6).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.monospace(command);
            });
        }
        ui.add_space(6.0);
        ui.weak(
            "An .mp4 or a .webm needs ffmpeg. A .gif, or a sequence such as shot/####.png, does not.",
        );
    }
}
