//! What is drawn together: one emitter's billboards or its trails, or all emitters in depth order.

use crate::particles::Particles;
use crate::scene::{Blend, Order};
use crate::simulation::Simulation;

/// Beyond so many, an emitter's records would take more memory and time than they save.
const MOST_RECORDS_OF_AN_EMITTER: u64 = 1 << 22;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    Billboards,
    Trails,
}

pub struct Group<'a> {
    /// There is at least one.
    pub members: Vec<Particles<'a>>,
    pub subject: Subject,
    /// Whether it is sorted far to near, and whether by birth before that.
    pub by_depth: bool,
    pub by_birth: bool,
    /// It has no records: its shaders read and project the particles themselves.
    pub is_fused: bool,
}

impl<'a> Group<'a> {
    /// Those of `simulation`, in paint order. With `have_spawn_data`, they are as they would be once
    /// all particles had spawn data.
    pub fn all(simulation: &'a Simulation, have_spawn_data: bool) -> Vec<Self> {
        let is_by_depth = |particles: &Particles<'_>| particles.emitter().order == Order::Depth;
        let mut by_depth = Some(simulation.emitters().filter(is_by_depth).collect::<Vec<_>>());
        let mut groups = Vec::new();
        for particles in simulation.emitters() {
            let members =
                if is_by_depth(&particles) { by_depth.take() } else { Some(vec![particles]) };
            let Some(members) = members else { continue };
            let trailing = members.iter().filter(|member| member.trail_points().is_some());
            groups.extend(trailing.map(|&member| Self::new(vec![member], Subject::Trails, false)));
            let by_birth =
                members.iter().any(|member| member.needs_sorting_by_birth(have_spawn_data));
            groups.push(Self::new(members, Subject::Billboards, by_birth));
        }
        groups
    }

    fn new(members: Vec<Particles<'a>>, subject: Subject, by_birth: bool) -> Self {
        let (first, is_billboards) = (members[0], subject == Subject::Billboards);
        let by_depth = is_billboards && first.emitter().order == Order::Depth;
        let mut group = Self { members, subject, by_depth, by_birth, is_fused: false };
        // Plain squares cost less to project again than to store and load.
        let is_plain = is_billboards
            && first.sprites().0.is_blank()
            && first.has_closed_form()
            && !first.emitter().has_billboards();
        let most = group.most().max(first.most_in_an_instance() * group.items_per_particle());
        group.is_fused = !group.is_sorted() && (is_plain || most > MOST_RECORDS_OF_AN_EMITTER);
        group
    }

    pub fn first(&self) -> Particles<'a> {
        self.members[0]
    }

    pub fn is_sorted(&self) -> bool {
        self.by_depth || self.by_birth
    }

    /// Whether the ages of `member` are among its keys.
    pub fn sorts_by_birth(&self, member: Particles<'_>) -> bool {
        self.by_birth && member.needs_sorting_by_birth(true)
    }

    /// Whether it only adds light, which can be moved past other added light.
    pub fn adds(&self) -> bool {
        !self.is_sorted() && self.first().emitter().blend == Blend::Add
    }

    /// Whether the splat renderer may take some of its billboards: any that are order-free, or in
    /// depth order those that add their light in front of all that cover.
    pub fn can_splat(&self) -> bool {
        self.subject == Subject::Billboards && self.splatted().next().is_some()
    }

    /// The members that those belong to.
    pub fn splatted(&self) -> impl Iterator<Item = Particles<'a>> + Clone {
        self.members.iter().copied().filter(|&member| self.splats(member))
    }

    pub fn splats(&self, member: Particles<'_>) -> bool {
        member.emitter().is_order_free() || self.by_depth && member.emitter().blend == Blend::Add
    }

    /// A billboard, or a trail's nodes.
    pub fn items_per_particle(&self) -> u64 {
        let points = self.first().trail_points().filter(|_| self.subject == Subject::Trails);
        1 + u64::from(points.unwrap_or(0))
    }

    /// Its billboards or nodes now.
    pub fn count(&self) -> u64 {
        self.members.iter().map(|member| member.count()).sum::<u64>() * self.items_per_particle()
    }

    /// The most that it can have.
    pub fn most(&self) -> u64 {
        self.members.iter().map(|member| member.most()).sum::<u64>() * self.items_per_particle()
    }
}

/// Cuts one simulation's `groups` into those that may share a layer.
pub fn runs<'g, 'a>(groups: &'g [Group<'a>]) -> impl Iterator<Item = &'g [Group<'a>]> {
    groups.chunk_by(|first, second| first.adds() && second.adds())
}
