//! Scenes: the data, its file format and its validation. Nothing here knows of the GPU.

mod births;
mod camera;
mod camera_keys;
pub(crate) mod colliders;
mod coupling;
mod curve;
mod driver;
mod emitter;
mod family;
pub(crate) mod fields;
mod flipbook;
#[doc(hidden)]
pub mod format;
mod hdr;
mod keys;
pub(crate) mod lights;
mod loading;
mod orbit;
#[doc(hidden)]
pub mod outline;
mod parameters;
pub(crate) mod placement;
mod presets;
mod prop;
mod read;
mod region;
mod relations;
mod ribbon;
mod root;
mod shade_code;
pub(crate) mod shapes;
pub(crate) mod spline;
mod survey;
mod syntax;
mod target;
mod trail;
mod user_code;
mod validate;
mod varied;
mod wire;
mod wrap;
mod write;

pub(crate) use births::MOST_BIRTHS_A_SECOND;
pub use births::{Births, Event, EventKind, Parent};
pub use camera::{Camera, Projection};
pub use camera_keys::CameraKeys;
pub use colliders::{Collider, ColliderKind};
pub(crate) use coupling::Coupling;
pub use coupling::{Contact, Domain, Flock, Matter, Substance};
pub(crate) use curve::bracket;
pub use curve::{Ease, Key};
pub use driver::Driver;
pub use emitter::{Blend, Emitter, Facing, FadeUnit, Order, SizeUnit, Space};
pub use fields::{Field, FieldKind, ForceCode};
pub use flipbook::Flipbook;
pub use hdr::{Hdr, ToneMap};
pub use keys::Amount;
pub(crate) use keys::Section;
pub use lights::{Light, LightKind};
pub use loading::Loading;
pub use orbit::Orbit;
pub(crate) use parameters::Timing;
pub use presets::Preset;
pub use prop::Prop;
pub use region::Region;
pub use ribbon::{Ribbon, RibbonTexture};
pub(crate) use root::Parameter;
pub use root::Scene;
pub use shade_code::ShadeCode;
pub use shapes::Shape;
pub use target::Target;
pub use trail::Trail;
pub(crate) use user_code::Inputs;
pub(crate) use validate::{
    LONGEST_FAMILY_LIFE, MOST_BIRTHS_IN_A_LIFE, MOST_SORTED_SPRITES, lighting as check_lighting,
};
pub use varied::{Per, Varied};
pub use wrap::Wrap;

#[doc(hidden)]
pub use crate::assets::thumbnail::Pictured;
pub use crate::assets::{Font, Heights, Mesh, Pixels, Points, Sprite, VectorGrid};
