//! The flags that shaders are specialised with. The build script makes a field of each `override`
//! in `shaders`, which says what it means. Its value is written into the text as a `const`.

use std::fmt::{Display, Write};

use crate::layout::MOST_LEVELS;

macro_rules! flags {
    ($(struct $name:ident { $($field:ident: $type:ident,)+ })+) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name { $(pub $field: $type,)+ }

        impl $name {
            fn write(&self, prefix: &str, text: &mut String) {
                $(constant(text, prefix, stringify!($field), stringify!($type), self.$field);)+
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

fn constant(text: &mut String, prefix: &str, name: &str, kind: &str, value: impl Display) {
    let _ = writeln!(text, "const {prefix}{}: {kind} = {value};", name.to_uppercase());
}

// `DeviceFlags`, `LineFlags` for an emitter with its ancestors, `LevelFlags` for each of those,
// `DrawFlags` and `PostFlags`.
include!(concat!(env!("OUT_DIR"), "/flags.rs"));

/// Those of a pipeline, but for the device's. What a stage does not use is left at its default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub line: LineFlags,
    pub levels: [LevelFlags; MOST_LEVELS],
    pub draw: DrawFlags,
    pub post: PostFlags,
}

impl Flags {
    pub fn wgsl(&self, device: DeviceFlags) -> String {
        let mut text = String::new();
        device.write("", &mut text);
        self.line.write("", &mut text);
        self.draw.write("", &mut text);
        self.post.write("", &mut text);
        for (level, flags) in self.levels.iter().enumerate() {
            flags.write(&format!("level{level}_"), &mut text);
        }
        self.levels[self.line.ancestors as usize].write("own_", &mut text);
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
        let (mut line, own) = (LineFlags::switched(next), LevelFlags::switched(next));
        let (mut draw, post) = (DrawFlags::switched(next), PostFlags::switched(next));
        line.ancestors *= MOST_LEVELS as u32 - 1;
        draw.sprites = 1 + 7 * draw.sprites;
        draw.channels = if draw.packed { 3 } else { 1 + 3 * draw.channels };
        let form = own.form * (1 + u32::from(own.hold) * 3 + u32::from(own.drag) * 2);
        let level = |level| LevelFlags { level, varied: own.varied * 0xff_ffff, form, ..own };
        Self { line, levels: std::array::from_fn(|index| level(index as u32)), draw, post }
    }
}
