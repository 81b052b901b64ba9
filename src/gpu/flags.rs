//! The flags that shaders are specialised with. The build script makes a field of each `override`
//! in `shaders`, which says what it means. Its value is written into the text as a `const`.

use std::fmt::{Display, Write};

macro_rules! flags {
    ($(struct $name:ident { $($field:ident: $type:ident,)+ })+) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name { $(pub $field: $type,)+ }

        impl $name {
            fn write(&self, text: &mut String) {
                $(constant(text, stringify!($field), stringify!($type), self.$field);)+
            }
        }

        #[cfg(test)]
        impl Switch for $name {
            fn switched(next: &mut dyn FnMut() -> bool) -> Self {
                Self { $($field: Switch::switched(next),)+ }
            }
        }
    )+};
}

fn constant(text: &mut String, name: &str, kind: &str, value: impl Display) {
    let _ = writeln!(text, "const {}: {kind} = {value};", name.to_uppercase());
}

// `DeviceFlags`, `EmitterFlags`, `DrawFlags` and `PostFlags`.
include!(concat!(env!("OUT_DIR"), "/flags.rs"));

/// Those of a pipeline, but for the device's. What a stage does not use is left at its default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub emitter: EmitterFlags,
    /// A bit for each row of the shaders' `Emitter` that parameters drive.
    pub driven_rows: u128,
    pub draw: DrawFlags,
    pub post: PostFlags,
}

impl Flags {
    pub fn wgsl(&self, device: DeviceFlags) -> String {
        let mut text = String::new();
        device.write(&mut text);
        self.emitter.write(&mut text);
        self.draw.write(&mut text);
        self.post.write(&mut text);
        text
    }
}

impl From<DrawFlags> for Flags {
    fn from(draw: DrawFlags) -> Self {
        Self { draw, ..Self::default() }
    }
}

impl From<PostFlags> for Flags {
    fn from(post: PostFlags) -> Self {
        Self { post, ..Self::default() }
    }
}

/// Takes its value from a row of switches.
#[cfg(test)]
trait Switch {
    fn switched(next: &mut dyn FnMut() -> bool) -> Self;
}

#[cfg(test)]
impl Switch for bool {
    fn switched(next: &mut dyn FnMut() -> bool) -> Self {
        next()
    }
}

#[cfg(test)]
impl Switch for u32 {
    fn switched(next: &mut dyn FnMut() -> bool) -> Self {
        next().into()
    }
}

#[cfg(test)]
impl Flags {
    /// With those flags on, or at their largest, whose numbers `is_on` takes.
    pub fn switched(is_on: &dyn Fn(usize) -> bool) -> Self {
        let mut numbers = 0..;
        let next = &mut || numbers.next().is_some_and(is_on);
        let (mut emitter, mut draw) = (EmitterFlags::switched(next), DrawFlags::switched(next));
        draw.sprites = 1 + 7 * draw.sprites;
        draw.channels = if draw.packed { 3 } else { 1 + 3 * draw.channels };
        emitter.form *= 1 + u32::from(emitter.hold) * 3 + u32::from(emitter.drag) * 2;
        emitter.target_form *= 1 + u32::from(emitter.hold) * 6;
        (emitter.varied, emitter.born_of) = (emitter.varied * u32::MAX, 2 + emitter.born_of);
        let driven_rows = u128::from(emitter.birth_rows) * u128::MAX;
        Self { emitter, driven_rows, draw, post: PostFlags::switched(next) }
    }
}
