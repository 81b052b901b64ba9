//! One frame of the viewer, from input to pixels.

use std::time::Instant;

use motes::Time;
use motes::measure::Stopwatch;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::ViewArgs;
use super::clock::Clock;
use super::editor::Editor;
use super::panel::Controls;
use super::player::{Player, Setup, Show, Source};
use super::screen::Screen;
use super::stats::Stats;
use crate::failure::Outcome;
use crate::gpu::Gpu;

/// The laps of the stopwatch.
const PASSES: [&str; 4] = ["simulate", "compare", "draw", "panels"];
/// Counts and timings come back a few frames late, so a paused viewer draws this many more.
const FRAMES_TO_SETTLE: u32 = 3;

pub struct Studio {
    pub wants_to_close: bool,
    controls: Controls,
    editor: Editor,
    /// What `player` was made from.
    playing: Setup,
    player: Player,
    stopwatch: Stopwatch,
    frames_owed: u32,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    gpu: Gpu,
    screen: Screen,
}

impl Studio {
    pub fn open(
        event_loop: &ActiveEventLoop,
        args: &ViewArgs,
        editor: Editor,
        context: egui::Context,
    ) -> Outcome<Self> {
        let source = Source {
            name: editor.name(),
            scene: editor.scene().clone(),
            particles: args.changes.particles,
        };
        let (screen, gpu) = Screen::open(event_loop, args.picture.size, &args.gpu)?;
        let show = if args.compare { Show::SideBySide } else { Show::One(args.mode.mode()) };
        let setup = Setup { source, show, integrator: args.integrator.integrator() };
        context.set_theme(egui::Theme::Dark);
        let scale = Some(screen.window.scale_factor() as f32);
        let largest_texture = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let studio = Self {
            wants_to_close: false,
            player: Player::new(&gpu, screen.config.format, &setup)?,
            controls: Controls::new(
                setup.clone(),
                Clock::new(args.time, args.paused),
                args.picture.renderer(),
            ),
            playing: setup,
            editor,
            stopwatch: Stopwatch::new(&gpu.device, &gpu.queue),
            frames_owed: FRAMES_TO_SETTLE,
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &screen.window,
                scale,
                None,
                largest_texture,
            ),
            painter: egui_wgpu::Renderer::new(
                &gpu.device,
                screen.config.format,
                Default::default(),
            ),
            gpu,
            screen,
        };
        studio.set_title();
        studio.screen.window.request_redraw();
        Ok(studio)
    }

    pub fn request_redraw(&self) {
        self.screen.window.request_redraw();
    }

    fn set_title(&self) {
        self.screen.window.set_title(&format!("Motes - {}", self.playing.source.name));
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Outcome {
        let response = self.input.on_window_event(&self.screen.window, event);
        match event {
            WindowEvent::CloseRequested => {
                self.editor.ask_to_close();
                self.request_redraw();
            }
            WindowEvent::Destroyed => self.wants_to_close = true,
            WindowEvent::RedrawRequested => self.frame()?,
            _ if response.repaint => {
                self.frames_owed = FRAMES_TO_SETTLE;
                self.screen.window.request_redraw();
            }
            _ => {}
        }
        Ok(())
    }

    fn frame(&mut self) -> Outcome {
        let Some(target) = self.screen.acquire(&self.gpu.device)? else { return Ok(()) };
        self.controls.clock.start_frame(Instant::now(), self.player.seeking.is_some());

        let stats = Stats {
            player: &self.player,
            adapter: &self.gpu.adapter.get_info(),
            passes: PASSES.into_iter().zip(self.stopwatch.laps()).collect(),
        };
        let context = self.input.egui_ctx().clone();
        let mut stage = egui::Rect::ZERO;
        let revision = self.editor.revision();
        let mut output = context.run_ui(self.input.take_egui_input(&self.screen.window), |ui| {
            let editor = &mut self.editor;
            editor.start_frame(&context);
            egui::Panel::top("menus")
                .show(ui, |ui| egui::MenuBar::new().ui(ui, |ui| editor.menus(ui, |_| {})));
            egui::Panel::left("inspector").default_size(320.0).show(ui, |ui| editor.inspector(ui));
            if editor.has_messages() {
                egui::Panel::bottom("messages").show(ui, |ui| editor.messages(ui));
            }
            stage = self.controls.show(ui, &stats);
            editor.finish_frame(&context);
        });
        self.input.handle_platform_output(
            &self.screen.window,
            std::mem::take(&mut output.platform_output),
        );
        if std::mem::take(&mut self.controls.quit) {
            self.editor.ask_to_close();
        }
        self.wants_to_close |= self.editor.may_close;
        if revision != self.editor.revision() {
            self.controls.play(self.editor.name(), self.editor.scene().clone());
        }
        self.apply_setup()?;

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let view = target.texture.create_view(&Default::default());
        self.draw_particles(&mut encoder, &view, stage * output.pixels_per_point)?;
        let uploads = self.draw_panels(&mut encoder, &view, &context, output);
        self.stopwatch.finish(&mut encoder);
        self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.screen.window.pre_present_notify();
        self.gpu.queue.present(target);

        if !self.controls.clock.paused
            || self.player.seeking.is_some()
            || context.has_requested_repaint()
        {
            self.frames_owed = FRAMES_TO_SETTLE;
        }
        if self.frames_owed > 0 {
            self.frames_owed -= 1;
            self.screen.window.request_redraw();
        }
        Ok(())
    }

    /// Plays what the controls ask for or, if that fails, says why and goes back.
    fn apply_setup(&mut self) -> Outcome {
        let Some(wanted) = self.controls.take_new_setup() else { return Ok(()) };
        // The old pools go first, because both may not fit.
        self.player.panes.clear();
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        match Player::new(&self.gpu, self.screen.config.format, &wanted) {
            Ok(player) => {
                if wanted.source.name != self.playing.source.name {
                    self.controls.clock.time = Time::ZERO;
                    self.controls.steered = None;
                }
                (self.player, self.playing, self.controls.problem) = (player, wanted, None);
                self.set_title();
            }
            Err(failure) => {
                self.player = Player::new(&self.gpu, self.screen.config.format, &self.playing)?;
                self.controls.refuse(self.playing.clone(), failure.message);
            }
        }
        Ok(())
    }

    /// `stage` is the part of the window beside the panel, in pixels.
    fn draw_particles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        stage: egui::Rect,
    ) -> Outcome {
        let left = (stage.left().ceil() as u32).min(self.screen.config.width);
        let size = [
            (stage.right() as u32).min(self.screen.config.width).saturating_sub(left)
                / self.player.panes.len() as u32,
            self.screen.config.height,
        ];
        self.stopwatch.mark(encoder);
        self.player.simulate(encoder, self.controls.clock.time)?;
        self.stopwatch.mark(encoder);
        self.player.compare(encoder)?;
        self.stopwatch.mark(encoder);
        let camera = self.controls.steered.map(|steered| steered.camera);
        self.player.prepare(encoder, size, camera, self.controls.renderer)?;

        let background = self.player.panes[0].view.clear_color();
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(background));
        for (index, pane) in (0..).zip(&self.player.panes).filter(|_| size[0] > 0) {
            pass.set_viewport(
                (left + index * size[0]) as f32,
                0.0,
                size[0] as f32,
                size[1] as f32,
                0.0,
                1.0,
            );
            pane.view.render(&mut pass);
        }
        Ok(())
    }

    fn draw_panels(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        context: &egui::Context,
        mut output: egui::FullOutput,
    ) -> Vec<wgpu::CommandBuffer> {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.screen.config.width, self.screen.config.height],
            pixels_per_point: output.pixels_per_point,
        };
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        self.stopwatch.mark(encoder);
        let uploads = self.painter.update_buffers(device, queue, encoder, &shapes, &screen);
        self.painter.render(
            &mut begin_pass(encoder, target, wgpu::LoadOp::Load).forget_lifetime(),
            &shapes,
            &screen,
        );
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
        uploads
    }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}
