//! A running scene, and its instances.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use motes::glam::{Quat, Vec3, Vec4};
use motes::scene::{Amount, EventKind};
use motes::{Burst, InstanceId, Integrator, Mode, Options, Spawn, Time, Transform};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::fault::{MotesError, Outcome};
use crate::gpu::Gpu;
use crate::scene::Scene;

pub type Shared = Rc<RefCell<motes::Simulation>>;

#[wasm_bindgen]
pub struct Settings(pub(crate) Options);

#[wasm_bindgen]
impl Settings {
    #[wasm_bindgen(constructor)]
    pub fn new(
        is_closed_form: bool,
        is_euler: bool,
        memory_limit: f64,
        has_few_instances: bool,
    ) -> Self {
        let options = Options::default()
            .mode(if is_closed_form { Mode::ClosedForm } else { Mode::Compute })
            .integrator(if is_euler { Integrator::Euler } else { Integrator::Exact });
        Self(options.memory_limit(memory_limit as u64).few_instances(has_few_instances))
    }
}

fn duration(seconds: f64) -> Outcome<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| MotesError::saying(format!("a time is seconds from 0 up, not {seconds}")))
}

fn numbers<const COUNT: usize>(name: &str, all: &[f32]) -> Outcome<[f32; COUNT]> {
    all.try_into().map_err(|_| {
        MotesError::saying(format!("`{name}` takes {COUNT} numbers, not {}", all.len()))
    })
}

fn color(text: &str) -> Outcome<Vec4> {
    match text.parse()? {
        Amount::Color(color) => Ok(color),
        Amount::Vector(opaque) => Ok(opaque.extend(1.0)),
        _ => Err(MotesError::saying(format!("{text} is no colour; write it like \"#ff8800\""))),
    }
}

/// A position and a quaternion.
fn transform(place: &[f32]) -> Outcome<Transform> {
    let place: [f32; 7] = numbers("place", place)?;
    Ok(Transform::new(Vec3::from_slice(&place), Quat::from_slice(&place[3..])))
}

#[wasm_bindgen]
pub struct Simulation {
    gpu: Gpu,
    pub(crate) shared: Shared,
}

#[wasm_bindgen]
impl Simulation {
    /// With no instance.
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, scene: &Scene, settings: Settings) -> Outcome<Simulation> {
        let simulation = motes::Simulation::empty(&gpu.device, &gpu.queue, &scene.0, settings.0)?;
        Ok(Self { gpu: gpu.clone(), shared: Rc::new(RefCell::new(simulation)) })
    }

    pub fn spawn(&self, seed: Option<f64>) -> Outcome<Instance> {
        let spawn = seed.map_or(Spawn::default(), |seed| Spawn::default().seed(seed as u64));
        Ok(Instance { id: self.shared.borrow_mut().spawn(spawn)?, shared: self.shared.clone() })
    }

    /// Whether the particles have caught up.
    pub fn advance(&self, seconds: f64) -> Outcome<bool> {
        let elapsed = duration(seconds)?;
        Ok(self.gpu.submit(|encoder| self.shared.borrow_mut().advance(encoder, elapsed))?.arrived)
    }

    pub fn seek(&self, seconds: f64) -> Outcome<bool> {
        let time = Time::ZERO + duration(seconds)?;
        Ok(self.gpu.submit(|encoder| self.shared.borrow_mut().seek(encoder, time))?.arrived)
    }

    pub fn move_collider(&self, name: &str, place: &[f32]) -> Outcome {
        Ok(self.shared.borrow_mut().move_collider(name, transform(place)?)?)
    }

    pub fn events(&self) -> JsValue {
        let mut simulation = self.shared.borrow_mut();
        let events = simulation.events().map(|event| {
            json!([event.instance.number(), {
                "type": match event.kind {
                    EventKind::Birth => "birth",
                    EventKind::Collision => "collision",
                    _ => "death",
                },
                "emitter": simulation.scene().emitters[event.emitter as usize].name,
                "id": event.id,
                "time": event.time.seconds(),
                "position": event.position.to_array(),
                "velocity": event.velocity.to_array(),
                "normal": event.normal.to_array(),
            }])
        });
        crate::to_js(&events.collect())
    }

    pub fn counts(&self) -> JsValue {
        let own = self.shared.borrow().counts();
        crate::to_js(
            &json!({ "alive": own.alive, "born": own.born, "dropped": own.dropped, "lostEvents": own.lost_events, "bytes": own.bytes }),
        )
    }
}

#[wasm_bindgen]
pub struct Instance {
    shared: Shared,
    id: InstanceId,
}

impl Instance {
    fn with<T>(&self, call: impl FnOnce(&mut motes::Instance<'_>) -> T) -> Outcome<T> {
        Ok(call(&mut self.shared.borrow_mut().instance(self.id)?))
    }
}

#[wasm_bindgen]
impl Instance {
    pub fn number(&self) -> f64 {
        self.id.number() as f64
    }

    pub fn time(&self) -> Outcome<f64> {
        self.with(|own| own.time().seconds())
    }

    pub fn is_finished(&self) -> bool {
        self.shared.borrow().is_finished(self.id)
    }

    /// `value` is written as in a scene file.
    pub fn set_parameter(&self, name: &str, value: &str) -> Outcome {
        let value: Amount = value.parse()?;
        Ok(self.with(|own| own.set_parameter(name, value))??)
    }

    pub fn set_tint(&self, tint: &str) -> Outcome {
        let tint = color(tint)?;
        Ok(self.with(|own| own.set_tint(tint))??)
    }

    pub fn fire(
        &self,
        emitter: &str,
        count: f64,
        at: Option<Vec<f32>>,
        toward: Option<Vec<f32>>,
        tint: Option<String>,
    ) -> Outcome {
        if count < 0.0 || count.fract() != 0.0 {
            return Err(MotesError::saying(format!(
                "a count is a whole number from 0 up, not {count}"
            )));
        }
        let mut burst = Burst::of(count as u64);
        if let Some(at) = at {
            burst = burst.at(numbers("at", &at)?.into());
        }
        if let Some(toward) = toward {
            burst = burst.toward(numbers("toward", &toward)?.into());
        }
        if let Some(tint) = tint {
            burst = burst.tint(color(&tint)?);
        }
        Ok(self.with(|own| own.fire(emitter, burst))??)
    }

    pub fn set_emitting(&self, is_emitting: bool) -> Outcome {
        self.with(|own| if is_emitting { own.start() } else { own.stop() })
    }

    pub fn set_speed(&self, speed: f64) -> Outcome {
        Ok(self.with(|own| own.set_speed(speed))??)
    }

    pub fn set_layers(&self, layers: u32) -> Outcome {
        self.with(|own| own.set_layers(layers.into()))
    }

    pub fn move_to(&self, place: &[f32], scale: f32, jumps: bool) -> Outcome {
        let place = transform(place)?;
        Ok(self.with(|own| {
            // Rounding in a turn must not count as a new scale, which costs more.
            if (own.scale() - scale).abs() > 1e-5 * scale {
                own.set_scale(scale)?;
            }
            if jumps { own.teleport(place) } else { own.move_to(place) }
        })??)
    }

    /// Alone among its simulation's.
    pub fn seek(&self, seconds: f64) -> Outcome {
        let time = duration(seconds)?;
        self.with(|own| {
            if seconds <= own.time().seconds() {
                own.restart();
            }
            own.prewarm(time.saturating_sub(Duration::from_nanos(own.time().nanos() as u64)));
        })
    }

    pub fn remove(self) {
        if let Ok(own) = self.shared.borrow_mut().instance(self.id) {
            own.remove();
        }
    }
}
