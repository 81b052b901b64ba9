//! One frame of the studio, from input to pixels, and the way back from a lost device.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, Context, RawInput};
use egui_system_font_provider::SystemFontProvider;

use super::backlog::Backlog;
use super::graphics::Graphics;
use super::screen::Screen;
use crate::failure::Outcome;
use crate::studio::panels::Panels;
use crate::studio::request::{Report, Request};
use crate::studio::stage::{pictures, screenshot};
use crate::terminal;

/// In points. A smaller window shows a part of this, so that the panels keep their sizes.
const SMALLEST_LAYOUT: egui::Vec2 = egui::vec2(640.0, 400.0);
/// While pipelines compile, frames would only take the processor from them.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(50);
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// So many losses, each this soon after the last, are taken to be the scene's doing.
const SUSPECT_LOSSES: (u32, Duration) = (3, Duration::from_secs(30));

pub struct Studio<S> {
    pub panels: Panels,
    pub report: Report,
    context: Context,
    backlog: Backlog,
    /// When the device was last lost, and how many times in a row.
    losses: Option<(Instant, u32)>,
    next_opening: Instant,
    pub graphics: Option<Graphics>,
    pub screen: S,
}

impl<S: Screen> Studio<S> {
    pub fn new(panels: Panels, context: Context, screen: S) -> Outcome<Self> {
        context.set_theme(egui::Theme::Dark);
        // Names may be in scripts that egui's own fonts lack.
        context.add_font_provider(Arc::new(SystemFontProvider::new()));
        // egui's pure red is hard to read on its dark panels.
        context.all_styles_mut(|style| {
            style.visuals.error_fg_color = Color32::from_rgb(255, 130, 120)
        });
        let (report, backlog, next_opening) =
            (Report::default(), Backlog::default(), Instant::now());
        let mut studio = Self {
            panels,
            report,
            context,
            backlog,
            losses: None,
            next_opening,
            graphics: None,
            screen,
        };
        studio.open_graphics()?;
        Ok(studio)
    }

    pub fn title(&self) -> String {
        let state =
            if self.graphics.is_none() { " (waiting for the GPU; saving still works)" } else { "" };
        self.panels.title() + state
    }

    /// Draws a frame, unless the screen cannot show one. With no device the panels run unseen.
    pub fn frame(&mut self, take_input: impl FnOnce() -> RawInput) -> Option<egui::PlatformOutput> {
        if self.graphics.is_none()
            && self.next_opening <= Instant::now()
            && self.open_graphics().is_err()
        {
            self.next_opening = Instant::now() + RETRY_AFTER;
        }
        let target = match self.with_graphics(Self::start_frame) {
            Some(None) => return None,
            target => target.flatten(),
        };
        let mut input = self.fit(take_input(), target.as_ref());
        input.events = self.backlog.take(std::mem::take(&mut input.events));
        let mut request = None;
        let mut output =
            self.context.run_ui(input, |ui| request = Some(self.panels.show(ui, &self.report)));
        if let Some((request, target)) = request.zip(target) {
            self.with_graphics(|studio, graphics| {
                studio.update_stage(graphics, request);
                graphics.paint(&studio.context, &mut output, &target);
                studio.screen.present(&graphics.gpu);
            });
        }
        if self.graphics.is_none() {
            self.context
                .request_repaint_after(self.next_opening.saturating_duration_since(Instant::now()));
        }
        if !self.backlog.is_empty() {
            self.context.request_repaint();
        }
        output.textures_delta.clear();
        Some(std::mem::take(&mut output.platform_output))
    }

    fn start_frame(&mut self, graphics: &mut Graphics) -> Option<wgpu::TextureView> {
        let most = graphics.gpu.device.limits().max_texture_dimension_2d;
        let size = self.screen.size().map(|side| side.min(most));
        if size.contains(&0) || !graphics.wait() {
            return None;
        }
        graphics.stage.read(&mut self.report);
        self.report.pictures = graphics.pictures();
        self.screen.acquire(&graphics.gpu, size)
    }

    /// Lays the panels out in what there is to draw on, which the device may have cut short.
    fn fit(&self, mut input: RawInput, target: Option<&wgpu::TextureView>) -> RawInput {
        let scale =
            input.viewport().native_pixels_per_point.unwrap_or(1.0) * self.context.zoom_factor();
        let pixels = target.map_or(self.screen.size(), pictures::size_of).map(|side| side as f32);
        let size = (egui::Vec2::from(pixels) / scale).max(SMALLEST_LAYOUT);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
        input
    }

    fn update_stage(&mut self, graphics: &mut Graphics, request: Request) {
        let Graphics { stage, gpu, .. } = graphics;
        let wish = (request, self.context.egui_is_using_pointer());
        if stage.update(gpu, self.panels.scene(), wish, &mut self.report) {
            self.context.request_repaint();
        } else if self.report.is_preparing() {
            self.context.request_repaint_after(LOOK_AGAIN_AFTER);
        }
        let is_whole = self.report.seeking.is_none() && !self.report.is_preparing();
        if let Some(question) = self.panels.question.take_if(|_| is_whole) {
            let context = self.context.clone();
            let wake = move || context.request_repaint();
            let answer = stage.answer(gpu, self.panels.scene(), question, &mut self.report, wake);
            answer.into_iter().for_each(|answer| self.panels.take_answer(answer));
            self.context.request_repaint();
        }
        if let Some(stem) = self.panels.screenshot.take_if(|_| is_whole) {
            let saved = screenshot::read(gpu, &stage.pictures.targets)
                .and_then(|(size, rgba)| screenshot::write(&stem, size, &rgba));
            self.panels.notice = Some(match saved {
                Ok(path) => format!("Saved {}", path.display()),
                Err(failure) => failure.message,
            });
            self.context.request_repaint();
        }
    }

    /// Runs `work` if there is a device, and gives the device up if it has failed.
    fn with_graphics<T>(&mut self, work: impl FnOnce(&mut Self, &mut Graphics) -> T) -> Option<T> {
        let mut graphics = self.graphics.take()?;
        match graphics.guard(|graphics| work(self, graphics)) {
            Ok(done) => {
                self.graphics = Some(graphics);
                Some(done)
            }
            Err(fault) => {
                terminal::note(&format!("note: opening the GPU again, because {fault}"));
                self.panels.notice = Some(format!("The GPU was opened again, because {fault}"));
                let recent = self.losses.filter(|(when, _)| when.elapsed() < SUSPECT_LOSSES.1);
                let count = recent.map_or(0, |(_, count)| count);
                self.losses = Some((Instant::now(), count + 1));
                self.next_opening = Instant::now() + RETRY_AFTER * count.min(1);
                self.report = Report::default();
                None
            }
        }
    }

    fn open_graphics(&mut self) -> Outcome {
        let mut graphics = Graphics::open(&mut self.screen)?;
        if self.losses.is_some_and(|(_, count)| count >= SUSPECT_LOSSES.0) {
            let why = "the GPU keeps failing on this scene\nhelp: lower the number of particles; any edit tries again";
            graphics.stage.refuse(self.panels.setup(), why);
        }
        self.panels.forget_textures();
        self.panels.offer_count(graphics.gpu.playable_particles());
        let info = graphics.gpu.adapter.get_info();
        self.report.adapter = format!("{} ({})", info.name, info.backend);
        self.graphics = Some(graphics);
        Ok(())
    }
}
