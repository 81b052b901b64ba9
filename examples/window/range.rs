//! The game: what is fired, what it can hit, and the score.

use std::time::Duration;

use glam::{Quat, Vec3, Vec4, vec3, vec4};
use motes::scene::{
    Amount, Blend, Collider, ColliderKind, Emitter, Font, Shape, SizeUnit, Space, Sprite,
};
use motes::{InstanceId, Options, Result, Scene, Simulation, Spawn, Transform, View, Warmup};

const MUZZLE: Vec3 = vec3(0.0, 2.6, 4.6);
/// The targets hang in this plane, behind the pillar.
pub const TARGETS_Z: f32 = -3.0;
/// Where each hangs, and how far it swings to the sides.
const TARGETS: [(Vec3, f32); 3] = [
    (vec3(-3.8, 1.2, TARGETS_Z), 0.0),
    (vec3(0.0, 1.4, TARGETS_Z), 2.2),
    (vec3(3.8, 2.2, TARGETS_Z), 0.0),
];
const RADIUS: f32 = 0.6;
const COLORS: [Vec4; 3] =
    [vec4(1.0, 0.3, 0.05, 1.0), vec4(0.2, 1.0, 0.3, 1.0), vec4(0.25, 0.4, 1.0, 1.0)];
const MOST_POWER: f32 = 3.0;

struct Target {
    orb: InstanceId,
    place: Vec3,
    /// The colour of the last hit, which fades to white.
    tint: Vec4,
}

pub struct Range {
    bolts: Simulation,
    /// The targets, and the charge at the muzzle.
    orbs: Simulation,
    score: Simulation,
    targets: Vec<Target>,
    muzzle: InstanceId,
    pub aim: Vec3,
    color: usize,
    /// The power so far, while the trigger is held.
    charge: Option<f32>,
    pub shots: u32,
    pub hits: u32,
}

fn glowing(emitter: Emitter, size: f32) -> Emitter {
    emitter.size(size).size_unit(SizeUnit::World).sprite(Sprite::glow()).blend(Blend::Add)
}

fn score_scene(hits: u32) -> Scene {
    let digits = Shape::text(hits.to_string(), Font::sans(), 1.6);
    let dust = Emitter::stream("digits", 6000.0).life(0.5).fade(0.3).shape(digits);
    Scene::new([glowing(dust, 0.06).position(vec3(0.0, 3.7, TARGETS_Z))])
}

fn name_of(target: usize) -> String {
    format!("target {target}")
}

impl Range {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let mut bolt = Scene::parse(include_str!("bolt.toml"))?;
        bolt.colliders.extend(TARGETS.iter().enumerate().map(|(index, &(place, _))| {
            let ball = Collider::new(ColliderKind::sphere(RADIUS)).name(name_of(index));
            ball.center(place).kill(true).only(vec![String::from("bolt")])
        }));
        let shell =
            Emitter::stream("shell", 1500.0).life(1.0).fade(0.5).fade_in(0.5).space(Space::Local);
        let orb = glowing(shell, 0.12)
            .shape(Shape::sphere(RADIUS).hollow(true))
            .color(vec4(1.0, 1.0, 1.0, 0.25));
        let mut orbs = Simulation::empty(device, queue, &Scene::new([orb]), Options::default())?;
        let mut hang = |place: Vec3| orbs.spawn(Spawn::at(place).prewarm(Duration::from_secs(1)));
        let target =
            |&(place, _): &(Vec3, f32)| Ok(Target { orb: hang(place)?, place, tint: Vec4::ONE });
        Ok(Self {
            targets: TARGETS.iter().map(target).collect::<Result<_>>()?,
            muzzle: hang(MUZZLE)?,
            bolts: Simulation::empty(device, queue, &bolt, Options::default())?,
            score: Simulation::new(device, queue, &score_scene(0))?,
            orbs,
            aim: TARGETS[0].0,
            color: 0,
            charge: None,
            shots: 0,
            hits: 0,
        })
    }

    /// Compiles what draws a bolt, so that the first shot does not stall.
    pub fn warm_up(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &View,
    ) -> Result<Warmup> {
        let mut warmup = Warmup::new(device, queue, self.bolts.scene(), Options::default())?;
        warmup.include_view(view)?;
        warmup.wait(|_| ())?;
        Ok(warmup)
    }

    pub fn simulations(&self) -> [&Simulation; 3] {
        [&self.score, &self.orbs, &self.bolts]
    }

    pub fn change_color(&mut self) {
        self.color = (self.color + 1) % COLORS.len();
    }

    pub fn pull_trigger(&mut self) {
        self.charge = Some(1.0);
    }

    pub fn release_trigger(&mut self) -> Result<()> {
        let Some(power) = self.charge.take() else { return Ok(()) };
        let turn = Quat::from_rotation_arc(Vec3::NEG_Z, (self.aim - MUZZLE).normalize());
        let shot = self.bolts.spawn(Spawn::at(Transform::new(MUZZLE, turn)).one_shot())?;
        let mut shot = self.bolts.instance(shot)?;
        self.shots += 1;
        shot.set_parameter("power", power)?;
        shot.set_parameter("color", COLORS[self.color])
    }

    pub fn advance(&mut self, encoder: &mut wgpu::CommandEncoder, elapsed: Duration) -> Result<()> {
        self.count_hits()?;
        let (seconds, swing) = (elapsed.as_secs_f32(), self.bolts.time().seconds().sin() as f32);
        for (index, (target, (home, reach))) in self.targets.iter_mut().zip(TARGETS).enumerate() {
            target.place = home + Vec3::X * reach * swing;
            target.tint = target.tint.lerp(Vec4::ONE, 0.5 * seconds);
            self.bolts.move_collider(&name_of(index), target.place)?;
            let mut orb = self.orbs.instance(target.orb)?;
            orb.move_to(target.place)?;
            orb.set_tint(target.tint)?;
        }
        self.charge = self.charge.map(|power| (power + 2.0 * seconds).min(MOST_POWER));
        let mut muzzle = self.orbs.instance(self.muzzle)?;
        muzzle.set_tint(COLORS[self.color])?;
        muzzle.set_scale(0.12 * self.charge.unwrap_or(1.0))?;
        [&mut self.score, &mut self.orbs, &mut self.bolts]
            .into_iter()
            .try_for_each(|own| own.advance(encoder, elapsed).map(drop))
    }

    fn count_hits(&mut self) -> Result<()> {
        for event in self.bolts.events() {
            // The swinging one has moved on a little since.
            let is_hit = |own: &&mut Target| {
                own.place.distance(event.position) < 2.0 * RADIUS && event.position.y > 0.01
            };
            let Some(target) = self.targets.iter_mut().find(is_hit) else { continue };
            if let Ok(Amount::Color(color)) =
                self.bolts.instance(event.instance).and_then(|shot| shot.parameter("color"))
            {
                target.tint = color;
            }
            self.hits += 1;
            self.score.restart(&score_scene(self.hits), Options::default())?;
        }
        Ok(())
    }
}
