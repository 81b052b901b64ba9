//! Errors as JavaScript gets them.

use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    pub type MotesError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, faults: JsValue) -> MotesError;
}

pub type Outcome<T = ()> = Result<T, MotesError>;

impl MotesError {
    pub fn saying(message: impl std::fmt::Display) -> Self {
        Self::new(&message.to_string(), JsValue::UNDEFINED)
    }
}

impl From<motes::Error> for MotesError {
    fn from(error: motes::Error) -> Self {
        let motes::Error::Input(input) = &error else { return Self::saying(error) };
        let fault = |own: motes::InputError| {
            json!({
                "file": own.file().map(|path| path.to_string_lossy()),
                "line": own.line(),
                "column": own.column(),
                "problem": own.problem(),
                "cure": own.cure(),
            })
        };
        Self::new(&error.to_string(), crate::to_js(&input.faults().map(fault).collect()))
    }
}
