//! The collapse of a round column.

use glam::Vec3Swizzles;

use super::finding::Finding;
use super::lab::{GRAVITY, Lab, quantile};
use crate::error::Result;
use crate::inspect::Sample;

/// That of a column as high as its radius, in radii: G. Lube, H. E. Huppert, R. S. J. Sparks and M. A. Hallworth,
/// "Axisymmetric collapses of granular columns", 2004.
const RUN_OUT: f64 = 1.24;
const RADIUS: f64 = 0.1;
/// A particle stands for the sand up to a quarter of a cell from it.
const MARGIN: f64 = 0.007 / 4.0;

/// In radii.
fn reach(heap: &[Sample]) -> f64 {
    (quantile(heap.iter().map(|own| own.position.xz().length()), 0.995) + MARGIN) / RADIUS
}

/// Its height in each ring, in radii.
fn profile(heap: &[Sample]) -> Vec<(f64, f64)> {
    let ring = |nth: u32| {
        let own = heap
            .iter()
            .filter(|own| (f64::from(own.position.xz().length()) / RADIUS * 8.0) as u32 == nth);
        (
            (f64::from(nth) + 0.5) / 8.0,
            (quantile(own.map(|own| own.position.y), 0.99) + MARGIN) / RADIUS,
        )
    };
    (0..32).map(ring).take_while(|own| own.1.is_finite()).collect()
}

/// A quarter of it stands in a corner of the domain, whose smooth walls are its planes of symmetry.
pub async fn column(lab: &mut Lab<'_>) -> Result<Finding> {
    let mut heaps = Vec::new();
    for angle in [30, 40] {
        let scene = format!(
            "world.gravity = [0, -9.81, 0]
            domain = {{ center = [0.2, 0.05, 0.2], half_size = [0.2, 0.075, 0.2], cell = 0.007 }}
            [[emitter]]
            matter = {{ kind = 'sand', friction_angle = {angle} }}
            fill = true
            life = 100
            position = {{ shape = 'cylinder', center = [0, 0.05, 0], radius = 0.1, half_length = 0.05 }}
            [[collider]]
            kind = 'plane'
            friction = {}",
            f64::from(angle).to_radians().tan()
        );
        heaps.extend(lab.play(&scene, 0.6, 10).await?.pop().map(|(_, heap)| heap));
    }
    let run_out = reach(&heaps[0]) - 1.0;
    let speed = quantile(heaps[0].iter().map(|own| own.velocity.length()), 0.99)
        / (GRAVITY * RADIUS).sqrt();
    let [gentle, steep] = [0, 1].map(|own| {
        quantile(heaps[own].iter().map(|own| own.position.y), 0.99) / reach(&heaps[own])
    });
    Ok(Finding::new(["distance from the axis, radii", "height, radii"])
        .check(
            format!("the error of its run-out, which is {run_out:.2} radii"),
            (run_out / RUN_OUT - 1.0).abs(),
            0.25,
        )
        .check("the speed that 99% are below after 0.6 s, over √(g h)", speed, 0.01)
        .check("the heap's steepness at 30°, over that at 40°", gentle / steep, 0.95)
        .line("Motes, 30°", profile(&heaps[0]))
        .line("Motes, 40°", profile(&heaps[1]))
        .dots("the heap's edge by Lube et al., 2004", [(1.0 + RUN_OUT, 0.0)]))
}
