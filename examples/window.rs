//! A shooting range, in a window with 4x MSAA and reversed Z. `window/range.rs` has the game.
//!
//! Aim with the pointer. Hold the left button to charge a bolt and let go to fire it; the right one
//! changes its colour.

#[path = "window/range.rs"]
mod range;
// The host's own parts, which know nothing of Motes.
#[path = "window/mesh.rs"]
mod mesh;
#[path = "window/screen.rs"]
mod screen;

use std::time::{Duration, Instant};

use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3};
use motes::{Camera, HostDepth, Target, View, Warmup};
use winit::application::ApplicationHandler;
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use mesh::Mesh;
use range::{Range, TARGETS_Z};
use screen::{DEPTH, SAMPLES, Screen};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const EYE: Vec3 = vec3(0.0, 5.0, 8.0);

struct Game {
    screen: Screen,
    mesh: Mesh,
    range: Range,
    view: View,
    warmup: Option<Warmup>,
    last_frame: Instant,
    title: String,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let screen = Screen::open(event_loop)?;
        let target = Target::new(screen.format).samples(SAMPLES).depth(DEPTH).reversed_z();
        let range = Range::new(&screen.device, &screen.queue)?;
        let view = View::new(&screen.device, target)?;
        Ok(Self {
            mesh: Mesh::new(&screen),
            screen,
            range,
            view,
            warmup: None,
            last_frame: Instant::now(),
            title: String::new(),
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = vec2(position.x as f32, position.y as f32);
                self.range.aim = aimed_at(pointer, self.screen.size()).unwrap_or(self.range.aim);
            }
            WindowEvent::MouseInput { state, button, .. } => match (button, state) {
                (MouseButton::Left, ElementState::Pressed) => self.range.pull_trigger(),
                (MouseButton::Left, ElementState::Released) => self.range.release_trigger()?,
                (_, ElementState::Pressed) => self.range.change_color(),
                _ => {}
            },
            WindowEvent::Resized(_) | WindowEvent::Occluded(false) => {
                self.screen.window.request_redraw();
            }
            WindowEvent::RedrawRequested => self.draw()?,
            _ => {}
        }
        Ok(())
    }

    fn draw(&mut self) -> Result {
        let Some(frame) = self.screen.acquire()? else { return Ok(()) };
        let previous = std::mem::replace(&mut self.last_frame, Instant::now());
        let elapsed = (self.last_frame - previous).min(Duration::from_millis(100));
        let size = [frame.depth.width(), frame.depth.height()];
        let (look, projection) = matrices(size);
        let camera = Camera::new(look, projection, size);
        let mut encoder = self.screen.device.create_command_encoder(&Default::default());

        // Two passes, because `prepare` reads the depth that the first one leaves.
        self.mesh.draw(&self.screen.queue, &mut frame.first_pass(&mut encoder), projection * look);
        self.range.advance(&mut encoder, elapsed)?;
        self.view.set_host_depth(Some(HostDepth::new(&frame.depth).softness(0.1)));
        if self.warmup.is_none() {
            self.warmup =
                Some(self.range.warm_up(&self.screen.device, &self.screen.queue, &self.view)?);
        }
        self.view.prepare(&mut encoder, &self.range.simulations(), &camera)?;
        self.view.render(&mut frame.last_pass(&mut encoder));

        self.screen.queue.submit([encoder.finish()]);
        self.screen.present(frame);
        let hint = "hold the left button to charge, let go to fire; the right one changes colour";
        let title =
            format!("Motes: {} hits of {} shots ({hint})", self.range.hits, self.range.shots);
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}

/// The view matrix and the projection.
fn matrices([width, height]: [u32; 2]) -> (Mat4, Mat4) {
    let projection = perspective_infinite_reverse(0.8, width as f32 / height as f32, 0.1);
    (look_at_mat4(EYE, Vec3::Y, Vec3::Y), projection)
}

/// The place among the targets that is under the pointer. A window of no size has none.
fn aimed_at(pointer: Vec2, size: [u32; 2]) -> Option<Vec3> {
    if size.contains(&0) {
        return None;
    }
    let (look, projection) = matrices(size);
    let clip = (2.0 * pointer / UVec2::from(size).as_vec2() - 1.0) * vec2(1.0, -1.0);
    let ray = ((projection * look).inverse().project_point3(clip.extend(0.1)) - EYE).normalize();
    (ray.z < -0.1).then(|| EYE + ray * (TARGETS_Z - EYE.z) / ray.z)
}

struct App(Result<Option<Game>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Game::new(event_loop).map(Some);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            event_loop.exit();
        } else if let Ok(Some(game)) = &mut self.0
            && let Err(error) = game.handle(event)
        {
            self.0 = Err(error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.0.is_err() {
            event_loop.exit();
        }
    }

    // The surface must go before the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Ok(game) = &mut self.0 {
            *game = None;
        }
    }
}

fn main() -> Result {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}
