//! The event loop, which sleeps until there is input or a repaint falls due.

mod backlog;
mod frame;
mod graphics;
mod screen;
#[cfg(test)]
mod tests;

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::frame::Studio;
use self::screen::{WindowScreen, no_window};
use super::panels::Panels;
use crate::failure::Outcome;
use crate::gpu::GpuArgs;
use crate::terminal;

pub fn run(panels: Panels, size: [u32; 2], gpu: GpuArgs) -> Outcome {
    // The window's libraries panic if they are missing, which a user should not have to read.
    std::panic::set_hook(Box::new(|panic| {
        std::process::exit(terminal::report(&no_window(panic)).into())
    }));
    let mut builder = EventLoop::with_user_event();
    // That menu's Cmd-Q would end the program without a question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(no_window)?;
    drop(std::panic::take_hook());
    let (context, proxy) = (egui::Context::default(), event_loop.create_proxy());
    context.set_request_repaint_callback(move |request| {
        if let Some(due) = Instant::now().checked_add(request.delay) {
            proxy.send_event(due).ok();
        }
    });
    let unopened = Some(Unopened { panels, context, size, gpu });
    let mut app = App { unopened, open: None, due: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(no_window)?;
    app.outcome
}

struct App {
    unopened: Option<Unopened>,
    open: Option<Open>,
    /// When the next repaint is wanted.
    due: Option<Instant>,
    outcome: Outcome,
}

struct Unopened {
    panels: Panels,
    context: egui::Context,
    size: [u32; 2],
    gpu: GpuArgs,
}

struct Open {
    input: egui_winit::State,
    studio: Studio<WindowScreen>,
    title: String,
}

impl Unopened {
    fn open(self, event_loop: &ActiveEventLoop) -> Outcome<Open> {
        let screen = WindowScreen::open(event_loop, self.size, self.gpu)?;
        let (root, scale) = (egui::ViewportId::ROOT, screen.window.scale_factor() as f32);
        let input = egui_winit::State::new(
            self.context.clone(),
            root,
            &screen.window,
            Some(scale),
            None,
            None,
        );
        screen.window.request_redraw();
        Ok(Open {
            input,
            studio: Studio::new(self.panels, self.context, screen)?,
            title: String::new(),
        })
    }
}

impl Open {
    fn handle(&mut self, event: &WindowEvent) {
        let window = self.studio.screen.window.clone();
        let response = self.input.on_window_event(&window, event);
        match event {
            WindowEvent::RedrawRequested if window.is_minimized() == Some(true) => {}
            WindowEvent::RedrawRequested => {
                if let Some(output) = self.studio.frame(|| self.input.take_egui_input(&window)) {
                    self.input.handle_platform_output(&window, output);
                }
                let title = self.studio.title();
                if title != self.title {
                    window.set_title(&title);
                    self.title = title;
                }
            }
            WindowEvent::CloseRequested => {
                self.studio.panels.editor.ask_to_close();
                // There may be a question to answer.
                window.set_minimized(false);
                window.request_redraw();
            }
            _ if response.repaint => window.request_redraw(),
            _ => {}
        }
    }
}

impl ApplicationHandler<Instant> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.unopened.take().map(|unopened| unopened.open(event_loop)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(failure)) => {
                self.outcome = Err(failure);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, due: Instant) {
        self.due = Some(self.due.map_or(due, |other| other.min(due)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        open.handle(&event);
        if open.studio.panels.editor.may_close || event == WindowEvent::Destroyed {
            self.open = None;
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_due = self.due.take_if(|due| *due <= Instant::now()).is_some();
        if let Some(open) = self.open.as_ref().filter(|_| is_due) {
            open.studio.screen.window.request_redraw();
        }
        event_loop.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
