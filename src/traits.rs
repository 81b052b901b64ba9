//! The traits of the public types that a derive does not show.

use std::fmt::{self, Debug, Formatter};

use crate::measure::{Bench, Stopwatch, Tuned};
use crate::scene::format::Reader;
use crate::*;

/// What these hold is the GPU's, and would say nothing.
macro_rules! opaque {
    ($($name:ident $(<$parameter:tt>)?),+) => {$(
        impl$(<$parameter>)? Debug for $name$(<$parameter>)? {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )+};
}

opaque!(View, SceneView, Post, Canvas, Pending<T>, Snapshot, SnapshotPart, Readback, Drift);
opaque!(Instance<'a>, Warmup, Bench, Tuned, Stopwatch, Reader<'a>);

impl Debug for Simulation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("time", &self.time())
            .field("instances", &self.instances().len())
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

/// Hosts rely on these, so a new field that would take one away must not compile.
macro_rules! promise {
    ([$($bounds:tt)+]: $($type:ty),+) => {
        const _: fn() = || {
            fn has<T: $($bounds)+>() {}
            $(has::<$type>();)+
        };
    };
}

promise!([Copy + PartialEq + Default]: Options, Shot, Counts, Drawn, Audit, verify::PictureMatch);
promise!([Copy + Eq]: Target, scene::Preset);
promise!([Copy + Ord + std::hash::Hash]: Time, InstanceId);
promise!([Copy + Default]: Spawn, Transform, verify::Settings, scene::Camera);
promise!([Copy + PartialEq]: Camera, Spawn, Transform, Burst, Particle, Progress, Peak, Sample, Pose, ParticleEvent);
promise!([Copy + PartialEq]: scene::Camera, scene::Orbit, scene::Wrap);
promise!([Clone + PartialEq + Send + Sync]: Scene, Picture, LinearPicture);
promise!([std::panic::UnwindSafe + std::panic::RefUnwindSafe]: Scene, Picture, Options);
promise!([std::error::Error + Send + Sync + 'static]: Error, InputError);
// A browser's devices stay on their thread.
#[cfg(not(target_family = "wasm"))]
promise!([Send + Sync]: Simulation, View, SceneView, Post, Canvas, Snapshot, Readback, Drift, Warmup);
#[cfg(not(target_family = "wasm"))]
promise!([Send]: Pending<Picture>);
