//! A fire that follows the pointer around a pillar, in a window with 4x MSAA and reversed Z.
//!
//! The pillar hides it, and it fades where it meets the floor. A click fires sparks.

// The host's own parts, which know nothing of Motes.
#[path = "window/mesh.rs"]
mod mesh;
#[path = "window/screen.rs"]
mod screen;

use std::time::{Duration, Instant};

use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_at_mat4};
use glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3, vec4};
use motes::scene::{Blend, Emitter, Key, Sprite};
use motes::{Burst, Camera, HostDepth, Scene, Simulation, Target, View};
use winit::application::ApplicationHandler;
use winit::event::{ElementState, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use mesh::Mesh;
use screen::{DEPTH, SAMPLES, Screen};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const EYE: Vec3 = vec3(0.0, 5.0, 8.0);

fn scene() -> Scene {
    let fire = Emitter::stream("fire", 400.0)
        .rate_over_distance(20.0)
        .inherit_velocity(0.03)
        .life(0.5..=1.1)
        .position(vec3(-0.2, 0.0, -0.2)..=vec3(0.2, 0.1, 0.2))
        .velocity(vec3(-0.4, 0.0, -0.4)..=vec3(0.4, 0.8, 0.4))
        .force(6.0 * Vec3::Y)
        .size(500.0)
        .size_over_life([Key::new(0.0, 1.0), Key::new(1.0, 0.3)])
        .color(vec4(1.0, 0.25, 0.03, 0.25)..=vec4(1.0, 0.5, 0.15, 0.25))
        .fade(0.6)
        .sprite(Sprite::glow())
        .blend(Blend::Add);
    let sparks = Emitter::fired("sparks")
        .life(1.5..=2.5)
        .velocity(vec3(-0.5, 0.7, -0.5)..=vec3(0.5, 1.0, 0.5))
        .speed(2.0..=5.0)
        .size(70.0)
        .color(vec4(0.3, 1.0, 0.5, 1.0))
        .fade(1.0)
        .sprite(Sprite::glow())
        .blend(Blend::Add);
    Scene::new([fire, sparks]).gravity(-4.0 * Vec3::Y)
}

struct Game {
    screen: Screen,
    mesh: Mesh,
    fire: Simulation,
    view: View,
    last_frame: Instant,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let screen = Screen::open(event_loop)?;
        let target = Target::new(screen.format).samples(SAMPLES).depth(DEPTH).reversed_z();
        let mut fire = Simulation::new(&screen.device, &screen.queue, &scene())?;
        fire.first()?.teleport(vec3(1.8, 0.0, 0.0))?;
        let view = View::new(&screen.device, target)?;
        Ok(Self { mesh: Mesh::new(&screen), screen, fire, view, last_frame: Instant::now() })
    }

    fn handle(&mut self, event: WindowEvent) -> Result {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = vec2(position.x as f32, position.y as f32);
                if let Some(place) = floor_under(pointer, self.screen.size()) {
                    self.fire.first()?.move_to(place)?;
                }
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => {
                self.fire.first()?.fire("sparks", Burst::of(1000))?;
            }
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
        // Sizes are pixels, so they are scaled to keep their share of the window.
        let camera = Camera::new(look, projection, size).with_size_scale(size[1] as f32 / 600.0);
        let mut encoder = self.screen.device.create_command_encoder(&Default::default());

        // Two passes, because `prepare` reads the depth that the first one leaves.
        self.mesh.draw(&self.screen.queue, &mut frame.first_pass(&mut encoder), projection * look);
        self.fire.advance(&mut encoder, elapsed)?;
        self.view.set_host_depth(Some(HostDepth::new(&frame.depth).softness(0.4)));
        self.view.prepare(&mut encoder, &[&self.fire], &camera)?;
        self.view.render(&mut frame.last_pass(&mut encoder));

        self.screen.queue.submit([encoder.finish()]);
        self.screen.present(frame);
        Ok(())
    }
}

/// The view matrix and the projection.
fn matrices([width, height]: [u32; 2]) -> (Mat4, Mat4) {
    let projection = perspective_infinite_reverse(0.8, width as f32 / height as f32, 0.1);
    (look_at_mat4(EYE, Vec3::Y, Vec3::Y), projection)
}

/// There is none above the horizon, or in a window of no size.
fn floor_under(pointer: Vec2, size: [u32; 2]) -> Option<Vec3> {
    if size.contains(&0) {
        return None;
    }
    let (look, projection) = matrices(size);
    let clip = (2.0 * pointer / UVec2::from(size).as_vec2() - 1.0) * vec2(1.0, -1.0);
    let ray = ((projection * look).inverse().project_point3(clip.extend(0.1)) - EYE).normalize();
    (ray.y < -0.1).then(|| EYE - ray * EYE.y / ray.y)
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
