//! What each key of an effect becomes.

use std::f32::consts::PI;

use motes::Mode;
use motes::glam::{Vec3, Vec4};
use motes::import::YAxis;
use motes::scene::{Births, Blend, Varied};

use super::*;
use crate::support::*;

#[test]
fn a_gravity_effect_flies_as_its_keys_say_and_a_pex_is_mirrored() {
    let keys = "angle=30 speed=100 gravityx=8 gravityy=-40 finishParticleSize=30 finishColorGreen=0 sourcePositionx=160";
    let gpu = Gpu::new();
    for (file, up) in [(plist(keys), 1.0), (pex(keys), -1.0)] {
        let oldest = particles_at(&mut gpu.start(import(file).scene(), Mode::Compute), 1.0)[0];
        assert_at(oldest.position, Vec3::new(100.0 * 0.75_f32.sqrt() + 4.0, 30.0 * up, 0.0));
        assert_eq!((oldest.size, oldest.color), (20.0, Vec4::new(1.0, 0.5, 1.0, 1.0)));
    }
}

#[test]
fn a_radius_effect_starts_opposite_its_angle_at_the_larger_radius() {
    let keys =
        "emitterType=1 maxRadius=100 minRadius=20 angle=30 rotatePerSecond=60 speed=500 gravityy=9";
    let gpu = Gpu::new();
    for (file, up) in [(plist(keys), 1.0), (pex(keys), -1.0)] {
        let oldest = particles_at(&mut gpu.start(import(file).scene(), Mode::ClosedForm), 1.0)[0];
        assert_at(oldest.position, Vec3::new(0.0, -60.0 * up, 0.0));
        assert_at(oldest.velocity, Vec3::new(20.0 * PI, 40.0 * up, 0.0));
    }
}

#[test]
fn accelerations_are_radial_and_tangential_with_their_variances() {
    let keys = "maxParticles=800000 speed=100 radialAcceleration=-30 radialAccelVariance=10 \
        tangentialAcceleration=50 tangentialAccelVariance=-20";
    let effect = import(pex(keys));
    let particles = particles_at(&mut Gpu::new().start(effect.scene(), Mode::Compute), 0.01);
    let pulls = particles[..2000].iter().map(|own| (own.velocity - Vec3::X * 100.0) / own.age);
    let [least, most] = [Vec3::min, Vec3::max].map(|pick| pulls.clone().reduce(pick).unwrap());
    assert!(least.abs_diff_eq(Vec3::new(-40.0, -70.0, 0.0), 0.3), "{least}");
    assert!(most.abs_diff_eq(Vec3::new(-20.0, -30.0, 0.0), 0.3), "{most}");
}

#[test]
fn variances_become_ranges_that_are_clamped_where_they_overshoot() {
    let flight = emitter_of(plist(
        "particleLifespanVariance=3 speed=10 speedVariance=-25 angle=90 angleVariance=5 \
        sourcePositionVariancex=-4 sourcePositionVariancey=6 startParticleSizeVariance=12 finishParticleSizeVariance=1 \
        startColorVarianceRed=0.25 finishColorBlue=0.5 finishColorVarianceBlue=0.25 \
        rotationStart=10 rotationStartVariance=5 rotationEnd=90 rotationEndVariance=1",
    ));
    let between = Varied::<f32>::between;
    assert_eq!(flight.life, Varied::between(-1.0, 5.0).clamped());
    assert_eq!((flight.speed, flight.angle), (Some(between(-15.0, 35.0)), between(85.0, 95.0)));
    assert_eq!(
        flight.position,
        Varied::between(Vec3::new(-4.0, -6.0, 0.0), Vec3::new(4.0, 6.0, 0.0))
    );
    assert_eq!(
        [0, 1].map(|key| flight.size_over_life[key].value),
        [between(-2.0, 22.0).clamped(), between(9.0, 11.0)]
    );
    let white = Vec4::ONE;
    assert_eq!(
        [0, 1].map(|key| flight.color_over_life[key].value),
        [
            Varied::between(white.with_x(0.75), white.with_x(1.25)).clamped(),
            Varied::between(white.with_z(0.25), white.with_z(0.75))
        ]
    );
    assert_eq!(
        (flight.rotation, flight.end_rotation),
        (between(-15.0, -5.0), Some(between(-91.0, -89.0)))
    );

    let keys = "emitterType=1 maxRadius=9 maxRadiusVariance=10 minRadius=3 minRadiusVariance=1 angleVariance=7 rotatePerSecondVariance=2";
    let orbit = emitter_of(plist(keys)).orbit.unwrap();
    assert_eq!((orbit.radius, orbit.end_radius), (between(-1.0, 19.0), Some(between(2.0, 4.0))));
    assert_eq!((orbit.angle, orbit.speed), (between(173.0, 187.0), between(-2.0, 2.0)));
}

#[test]
fn an_end_of_minus_one_keeps_the_start_only_in_a_plist() {
    let keys =
        "emitterType=1 maxRadius=9 minRadius=-1 startParticleSizeVariance=2 finishParticleSize=-1";
    let (kept, shrunk) = (emitter_of(plist(keys)), emitter_of(pex(keys)));
    assert_eq!((kept.size, kept.size_over_life.len()), ((8.0..=12.0).into(), 0));
    assert_eq!(shrunk.size_over_life[1].value, 0.0.into());
    assert_eq!(
        [kept, shrunk].map(|own| own.orbit.unwrap().end_radius),
        [None, Some((-1.0).into())]
    );
}

#[test]
fn max_particles_limits_the_rate_and_is_no_capacity() {
    let cases = [
        (plist("maxParticles=100"), 50.0, false),
        (pex("maxParticles=100"), 49.5, false),
        (plist("maxParticles=100 emissionRate=20"), 20.0, false),
        (plist("maxParticles=100 emissionRate=900"), 50.0, true),
        // Half live for 4 seconds on average, and the others hold their place for a frame.
        (
            plist("maxParticles=100 particleLifespan=0 particleLifespanVariance=8"),
            100.0 / (2.0 + 1.0 / 120.0),
            true,
        ),
        (
            plist("maxParticles=100 particleLifespan=0 particleLifespanVariance=8 duration=0.01"),
            1e4,
            true,
        ),
    ];
    for (file, expected, is_limited) in cases {
        let effect = import(&file);
        let emitter = &effect.scene().emitters[0];
        let Births::Rate(rate) = emitter.births else { panic!("{file}") };
        assert_near((rate / expected) as f32, 1.0, 1e-4);
        assert!(emitter.capacity.is_none() && effect.scene().peak().alive <= 100, "{file}");
        assert_eq!(warns(&effect, "`maxParticles`"), is_limited, "{file}");
    }
    assert_eq!(emitter_of(plist("duration=1.5")).stop, Some(1.5));
    assert!(warns(&import(plist("particleLifespan=0")), "nothing is seen"));
}

#[test]
fn blends_carry_over_and_one_with_one_ignores_alpha() {
    for (source, destination, blend, alpha, is_exact) in [
        (770, 1, Blend::Add, 0.25, true),
        (1, 1, Blend::Add, 1.0, true),
        (770, 771, Blend::Alpha, 0.25, true),
        (1, 771, Blend::Alpha, 0.25, true),
        (770, 772, Blend::Add, 0.25, false),
        (774, 771, Blend::Alpha, 0.25, false),
    ] {
        let effect = import(plist(&format!(
            "blendFuncSource={source} blendFuncDestination={destination} startColorAlpha=0.25 finishColorAlpha=0.25"
        )));
        let emitter = &effect.scene().emitters[0];
        assert_eq!(
            (emitter.blend, emitter.color.max.w, !warns(&effect, "nearest")),
            (blend, alpha, is_exact)
        );
    }
}

#[test]
fn y_coord_flipped_mirrors_the_motion_unless_it_is_overridden() {
    let gravity =
        |effect: Effect| (effect.scene().gravity.y, warns(&effect, "`motes import --y-axis"));
    let flipped = plist("gravityy=5 yCoordFlipped=-1");
    assert_eq!(gravity(import(&flipped)), (-5.0, true));
    assert_eq!(gravity(import(plist("gravityy=5 yCoordFlipped=1"))), (5.0, false));
    assert_eq!(gravity(import(pex("gravityy=5 yCoordFlipped=1"))), (5.0, true));
    let upright =
        Effect::from_memory(flipped.as_bytes(), &[], &Options::default().y_axis(YAxis::Up));
    assert_eq!(gravity(upright.unwrap()), (5.0, false));
}

#[test]
fn the_camera_frames_the_effect_at_any_size() {
    // A row of squares from 0 to 400 along y, with 20 more at each end.
    let keys = format!(
        "maxParticles=200 angle=90 speed=200 startParticleSize=40 finishParticleSize=40 {}",
        embedding(&texture([1, 1], ImageFormat::Png).1)
    );
    let (gpu, effect) = (Gpu::new(), import(plist(&keys)));
    for [width, height] in [[160, 90], [200, 300]] {
        let picture = gpu.picture_at(effect.scene(), Mode::ClosedForm, 3.0, [width, height]);
        let is_lit = |x, y| pixel(&picture, x, y)[2] > 0;
        let tall = (0..height).filter(|&y| is_lit(width / 2, y)).count() as f32;
        let wide = (0..width).filter(|&x| is_lit(x, height / 2)).count() as f32;
        assert!(
            !is_lit(width / 2, 0) && !is_lit(width / 2, height - 1) && tall > 0.75 * height as f32
        );
        assert_near(wide, tall * 40.0 / 440.0, 2.0);
    }
}

#[test]
fn a_one_shot_effect_is_pictured_once_it_has_spread() {
    let time = |keys| import(plist(keys)).scene().peak().picture_time.seconds() as f32;
    // A third of a life after the last birth, as for a burst.
    assert_near(time("maxParticles=900 particleLifespan=0.9 duration=0.01"), 0.31, 0.003);
    assert_near(time("maxParticles=900 particleLifespan=0.9 duration=0.6"), 0.6, 0.003);
}

#[test]
fn a_pex_without_a_duration_is_endless() {
    assert_eq!(emitter_of(pex("").replace("<duration value=\"-1\"/>", "")).stop, None);
}

#[test]
fn an_effect_that_falls_far_is_framed_where_it_is_bright() {
    let keys = "gravityy=-300 particleLifespan=1 particleLifespanVariance=10 startParticleSize=10 finishParticleSize=30";
    let camera = import(plist(keys)).scene().camera;
    // The particles are slowest, and so densest, at the source.
    assert!(
        camera.height <= 1000.0 && (0.0..0.5 * camera.height).contains(&-camera.target.y),
        "{camera:?}"
    );
}
