//! Motes for the TypeScript in `js/`, which is the package's interface.

mod drawing;
mod fault;
mod gpu;
mod scene;
mod simulation;
mod verify;

use wasm_bindgen::JsValue;

fn to_js(value: &serde_json::Value) -> JsValue {
    js_sys::JSON::parse(&value.to_string()).unwrap_or_default()
}
