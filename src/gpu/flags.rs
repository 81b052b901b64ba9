//! The flags that shaders are specialised with. Each is an `override` of the same name in
//! `shaders`, which says what it means, and is written into the text as a `const`.

use std::fmt::{Display, Write};

use crate::layout::MOST_LEVELS;

macro_rules! flags {
    ($($(#[$about:meta])* struct $name:ident { $($field:ident: $type:ident,)+ })+) => {$(
        $(#[$about])*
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

flags! {
    /// Of the device.
    struct DeviceFlags {
        workgroup_size: u32,
        items_per_thread: u32,
        quads_per_instance: u32,
        texture_width: u32,
        lanes: u32,
        sort_lanes: u32,
        tile_rows: u32,
        row_words: u32,
        grid_side: u32,
        wide_loads: bool,
        defers_carries: bool,
    }

    /// Of an emitter together with its ancestors.
    struct LineFlags {
        explicit: bool,
        bursts: bool,
        drops: bool,
        loops: bool,
        first_replays: bool,
        local: bool,
        carried: bool,
        moves: bool,
        ancestors: u32,
        shared: bool,
        long_lived: bool,
        euler: bool,
        extrapolated: bool,
        trails: bool,
        aligned: bool,
        reanchors: bool,
        fade_by_life: bool,
        fades_in: bool,
        size_curve: bool,
        opacity_curve: bool,
        has_end_rotation: bool,
        ignores_velocity: bool,
        closed_form: bool,
        gravity_changes: bool,
    }

    /// Of one emitter in such a line.
    struct LevelFlags {
        level: u32,
        varied: u32,
        replay: bool,
        has_speed: bool,
        force_from_velocity: bool,
        outward: bool,
        spread: bool,
        path: bool,
        hold: bool,
        drag: bool,
        gradient: bool,
        color_curve: bool,
        varied_curves: bool,
        angled: bool,
        orbits: bool,
        has_end_radius: bool,
        clamped_life: bool,
        clamped_curves: bool,
        form: u32,
        hollow: bool,
        in_turn: bool,
        shape_colors: bool,
        any_form: bool,
        fields: bool,
        predicts: bool,
        winds: bool,
        collides: bool,
        wraps: bool,
        child_on_collision: bool,
        child_on_life: bool,
        child_inherits_color: bool,
    }

    /// Of the stages that draw.
    struct DrawFlags {
        reads_particles: bool,
        linear: bool,
        occluded: bool,
        world_size: bool,
        turned: bool,
        stretched: bool,
        flipbook: bool,
        splats: bool,
        reduces: bool,
        sorted: bool,
        by_birth: bool,
        shades: bool,
        has_soft: bool,
        sprites: u32,
        blank: bool,
        white: bool,
        glows: u32,
        premultiplied: bool,
        has_mipmaps: bool,
        stamped: bool,
        nearest: bool,
        channels: u32,
        covers: bool,
        packed: bool,
        skips_saturated: bool,
    }

    /// Of the passes from linear light to the picture.
    struct PostFlags {
        bloom: bool,
        filmic: bool,
        reinhard: bool,
        steps: u32,
        keeps_alpha: bool,
        keeps_light: bool,
        down: bool,
        mean: bool,
    }
}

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
