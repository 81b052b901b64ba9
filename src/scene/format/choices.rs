//! The names by which a scene file spells enums.

use crate::scene::{
    Blend, Ease, Event, FadeUnit, Order, Per, Projection, SizeUnit, Space, ToneMap,
};

pub trait Choice: Copy + PartialEq + 'static {
    const NAMES: &[&str];
    const VALUES: &[Self];

    fn name(self) -> &'static str;
}

macro_rules! choices {
    ($($type:ty: $($name:literal => $variant:ident),+;)+) => {$(
        impl Choice for $type {
            const NAMES: &[&str] = &[$($name),+];
            const VALUES: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }
    )+};
}

choices! {
    Projection: "perspective" => Perspective, "orthographic" => Orthographic, "clip" => Clip;
    ToneMap: "filmic" => Filmic, "reinhard" => Reinhard, "none" => None;
    Ease: "linear" => Linear, "in" => In, "out" => Out, "in-out" => InOut;
    Per: "particle" => Particle, "burst" => Burst;
    Blend: "alpha" => Alpha, "add" => Add, "premultiplied" => Premultiplied;
    Order: "birth" => Birth, "depth" => Depth, "none" => None;
    Space: "world" => World, "local" => Local;
    FadeUnit: "seconds" => Seconds, "life" => Life;
    SizeUnit: "pixels" => Pixels, "world" => World;
    Event: "death" => Death, "collision" => Collision, "life" => Life;
}
