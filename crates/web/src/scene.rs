//! Reading a scene, and what it holds.

use motes::scene::Amount;
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use crate::fault::Outcome;

#[wasm_bindgen]
pub struct Loading(motes::scene::Loading);

#[wasm_bindgen]
impl Loading {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: &[u8]) -> Outcome<Loading> {
        Ok(Self(motes::scene::Loading::new(name, bytes)?))
    }

    pub fn next_wanted(&mut self) -> Option<String> {
        self.0.next_wanted()
    }

    pub fn give(&mut self, name: String, bytes: Vec<u8>) {
        self.0.give(name, bytes);
    }

    pub fn finish(self) -> Outcome<Scene> {
        Ok(Scene(self.0.finish()?))
    }
}

#[wasm_bindgen]
pub struct Scene(pub(crate) motes::Scene);

#[wasm_bindgen]
impl Scene {
    pub fn with_particles(&self, particles: f64) -> Outcome<Scene> {
        Ok(Self(self.0.with_particles(particles as u64)?))
    }

    pub fn outline(&self) -> JsValue {
        let (scene, peak) = (&self.0, self.0.peak());
        let value = |amount| match amount {
            Amount::Number(number) => json!(number),
            Amount::Vector(vector) => json!(vector.to_array()),
            Amount::Color(color) => json!(color.to_array()),
            _ => Value::Null,
        };
        crate::to_js(&json!({
            "emitters": Vec::from_iter(scene.emitters.iter().map(|own| &own.name)),
            "parameters": Map::from_iter(scene.parameters.iter().map(|(name, own)| (name.clone(), value(*own)))),
            "particles": peak.alive,
            "peakTime": peak.time.seconds(),
            "warnings": scene.warnings(),
        }))
    }
}
