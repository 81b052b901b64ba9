//! A film on a slope.

use super::finding::Finding;
use super::lab::{GRAVITY, Lab, mean, worst};
use crate::error::Result;

/// A film of depth h has the speed g sin θ (h y - y² / 2) / ν at the height y, by Nusselt's formula.
pub async fn film(lab: &mut Lab<'_>) -> Result<Finding> {
    let (depth, viscosity, layers) = (0.05, 0.02, 8);
    let (along, across) = 20_f64.to_radians().sin_cos();
    let scene = format!(
        "world.gravity = [{}, {}, 0]
        domain = {{ center = [0.05, 0.05, 0], half_size = [0.4, 0.05, 0], cell = 0.00625, friction = 2 }}
        [[emitter]]
        matter = {{ kind = 'goo', viscosity = {viscosity} }}
        fill = true
        life = 100
        position = {{ shape = 'box', center = [0, 0.025, 0], half_size = [0.35, 0.025, 0] }}",
        GRAVITY * along,
        -GRAVITY * across
    );
    // By then it is steady, and its middle has yet to learn of its ends.
    let states = lab.play(&scene, 0.25, 5).await?;
    let middle = states[5].1.iter().filter(|own| (0.03..0.13).contains(&own.position.x));
    let formula =
        |height: f64| GRAVITY * along * (depth * height - 0.5 * height * height) / viscosity;
    let layer = |nth: u32| {
        let own = middle.clone().filter(move |own| {
            ((f64::from(own.position.y) / depth * f64::from(layers)) as u32).min(layers - 1) == nth
        });
        (
            mean(own.clone().map(|own| own.position.y.into())),
            mean(own.map(|own| own.velocity.x.into())),
        )
    };
    let found = Vec::from_iter((0..layers).map(layer));
    let flow = mean(middle.clone().map(|own| own.velocity.x.into())) / (2.0 / 3.0 * formula(depth));
    Ok(Finding::new(["height above the slope, m", "speed, m/s"])
        .check("the error of the mean speed", (flow - 1.0).abs(), 0.15)
        .check(
            "the error of any layer, as a share of the top speed",
            worst(found.iter().map(|&(height, speed)| (speed - formula(height)) / formula(depth))),
            0.15,
        )
        .line(
            "Nusselt's formula",
            (0..=40)
                .map(|own| depth * f64::from(own) / 40.0)
                .map(|height| (height, formula(height))),
        )
        .dots("Motes", found))
}
