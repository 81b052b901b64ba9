//! `motes view`: the event loop.

mod clock;
mod editor;
mod orbit;
mod panel;
mod player;
mod screen;
mod stats;
mod studio;

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use motes::Time;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::editor::Editor;
use self::studio::Studio;
use crate::args::{IntegratorArgs, ModeArgs, PictureArgs, SceneArgs};
use crate::failure::{Failure, Outcome};
use crate::gpu::GpuArgs;
use crate::values;

const DEFAULT_SCENE: (&str, u64) = ("nebula", 2_000_000);

#[derive(Args)]
pub struct ViewArgs {
    /// A preset's name, a scene file or a Particle Designer effect [default: nebula, with 2M particles]
    scene: Option<PathBuf>,
    /// Start at T seconds
    #[arg(long, value_name = "T", value_parser = values::time, default_value = "0")]
    time: Time,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Start with compute and closed form side by side
    #[arg(long)]
    compare: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    changes: SceneArgs,
    #[command(flatten)]
    mode: ModeArgs,
    #[command(flatten)]
    integrator: IntegratorArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(mut args: ViewArgs) -> Outcome {
    let name = args.scene.take().unwrap_or_else(|| {
        args.changes.particles.get_or_insert(DEFAULT_SCENE.1);
        DEFAULT_SCENE.0.into()
    });
    let editor = Editor::open(&name)?;
    // The window's libraries panic if they are missing, which a user should not have to read.
    std::panic::set_hook(Box::new(|panic| std::process::exit(no_window(panic).report().into())));
    let event_loop = EventLoop::with_user_event().build().map_err(no_window)?;
    drop(std::panic::take_hook());
    let (context, proxy) = (egui::Context::default(), event_loop.create_proxy());
    context.set_request_repaint_callback(move |request| {
        Instant::now().checked_add(request.delay).map(|due| proxy.send_event(due));
    });
    let mut app =
        App { args, editor: Some(editor), context, due: None, studio: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(no_window)?;
    app.outcome
}

fn no_window(cause: impl std::fmt::Display) -> Failure {
    // winit starts its messages with a place in its own source.
    let cause = cause.to_string();
    let cause = cause
        .split_once(".rs:")
        .map_or(&*cause, |(_, rest)| rest.trim_start_matches(|c: char| !c.is_alphabetic()));
    Failure::system(
        format!("cannot open a window: {cause}"),
        "the viewer needs a display (on X11, with libxkbcommon-x11, libXcursor and libXi); \
         `motes render` and `motes verify` do not",
    )
}

struct App {
    args: ViewArgs,
    editor: Option<Editor>,
    context: egui::Context,
    due: Option<Instant>,
    studio: Option<Studio>,
    outcome: Outcome,
}

impl App {
    fn close(&mut self, event_loop: &ActiveEventLoop, outcome: Outcome) {
        self.outcome = outcome;
        self.studio = None;
        event_loop.exit();
    }
}

impl ApplicationHandler<Instant> for App {
    fn user_event(&mut self, _: &ActiveEventLoop, due: Instant) {
        self.due = Some(self.due.map_or(due, |other| other.min(due)));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.due.take_if(|due| *due <= Instant::now()).is_some()
            && let Some(studio) = &self.studio
        {
            studio.request_redraw();
        }
        event_loop.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(editor) = self.editor.take() {
            match Studio::open(event_loop, &self.args, editor, self.context.clone()) {
                Ok(studio) => self.studio = Some(studio),
                Err(failure) => self.close(event_loop, Err(failure)),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(studio) = &mut self.studio else { return };
        let outcome = studio.handle(&event);
        if outcome.is_err() || studio.wants_to_close {
            self.close(event_loop, outcome);
        }
    }
}
