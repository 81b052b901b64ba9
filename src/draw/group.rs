//! What is drawn together: one emitter's particles or its trails, or all emitters in depth order.

use crate::gpu::meshes::MeshBuffers;
use crate::particles::Particles;
use crate::scene::{Blend, Order};
use crate::simulation::Simulation;

/// Beyond so many, an emitter's records would take more memory and time than they save.
const MOST_RECORDS_OF_AN_EMITTER: u64 = 1 << 22;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    Billboards,
    Trails,
    Ribbon,
    Meshes,
}

/// One emitter's part in a group.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    particles: Particles<'a>,
    pub subject: Subject,
}

impl<'a> std::ops::Deref for Member<'a> {
    type Target = Particles<'a>;

    fn deref(&self) -> &Particles<'a> {
        &self.particles
    }
}

impl<'a> Member<'a> {
    fn of_particles(particles: Particles<'a>) -> Self {
        let subject = match particles.emitter() {
            emitter if emitter.mesh.is_some() => Subject::Meshes,
            emitter if emitter.ribbon.is_some() => Subject::Ribbon,
            _ => Subject::Billboards,
        };
        Self { particles, subject }
    }

    fn of_trails(particles: Particles<'a>) -> Option<Self> {
        particles.trail_points().map(|_| Self { particles, subject: Subject::Trails })
    }

    fn is_by_depth(self) -> bool {
        match self.subject {
            Subject::Trails => self.emitter().trail.as_ref().is_some_and(|trail| trail.sorted),
            _ => self.emitter().order == Order::Depth,
        }
    }

    /// Whether it is drawn as segments between places in the world.
    pub fn is_strip(self) -> bool {
        self.subject == Subject::Ribbon || self.subject == Subject::Trails && self.is_by_depth()
    }

    /// Whether it is quads that need their places in the world.
    pub fn is_spatial(self) -> bool {
        self.is_strip() || self.subject == Subject::Billboards && self.emitter().is_spatial()
    }

    /// A billboard, or a trail's nodes.
    pub fn items_per_particle(self) -> u64 {
        1 + u64::from(self.trail_points().filter(|_| self.subject == Subject::Trails).unwrap_or(0))
    }
}

pub(crate) struct Group<'a> {
    /// There is at least one.
    pub members: Vec<Member<'a>>,
    /// Spatial quads count as billboards, whatever they are of.
    pub subject: Subject,
    /// It is drawn from places in the world, since one of its members is.
    pub is_spatial: bool,
    /// Whether it is sorted far to near, and whether by birth before that.
    pub by_depth: bool,
    pub by_birth: bool,
    /// It has no records: its shaders read and project the particles themselves.
    pub is_fused: bool,
}

impl<'a> Group<'a> {
    /// Those of `simulation`, in paint order, for the instances that are `shown` or for all. With `have_spawn_data`, they are as they would be once
    /// all particles had spawn data.
    pub fn all(
        simulation: &'a Simulation,
        shown: Option<&'a [usize]>,
        have_spawn_data: bool,
    ) -> Vec<Self> {
        let emitters = simulation.emitters().map(|own| own.among(shown));
        let members = |particles: Particles<'a>| {
            let own = particles
                .emitter()
                .substance_drawn()
                .is_none()
                .then(|| Member::of_particles(particles));
            Member::of_trails(particles).into_iter().chain(own)
        };
        let is_by_depth = |particles: &Particles<'_>| particles.emitter().order == Order::Depth;
        let mut by_depth = Some(emitters.clone().filter(is_by_depth).flat_map(members).collect());
        let mut groups = Vec::new();
        for particles in emitters {
            let own: Vec<Member<'a>> = match is_by_depth(&particles) {
                true => by_depth.take().unwrap_or_default(),
                false => members(particles).collect(),
            };
            // A mesh takes a draw of its own.
            let (together, alone): (Vec<_>, Vec<_>) = own
                .into_iter()
                .partition(|own| own.is_by_depth() && own.subject != Subject::Meshes);
            let all = alone.into_iter().map(|own| vec![own]).chain([together]);
            groups.extend(
                all.filter(|own| !own.is_empty()).map(|own| Self::new(own, have_spawn_data)),
            );
        }
        groups
    }

    fn new(members: Vec<Member<'a>>, have_spawn_data: bool) -> Self {
        let (first, is_spatial) = (members[0], members.iter().any(|member| member.is_spatial()));
        let subject = if is_spatial { Subject::Billboards } else { first.subject };
        let by_birth = subject != Subject::Trails
            && members.iter().any(|own| own.needs_sorting_by_birth(have_spawn_data));
        let mut group = Self {
            members,
            subject,
            is_spatial,
            by_depth: first.is_by_depth(),
            by_birth,
            is_fused: false,
        };
        // Plain squares cost less to project again than to store and load.
        let is_plain = subject == Subject::Billboards
            && first.sprites().0.is_blank()
            && first.has_closed_form()
            && !first.emitter().has_billboards();
        let most = group.most().max(first.most_in_an_instance() * first.items_per_particle());
        group.is_fused = !group.needs_records() && (is_plain || most > MOST_RECORDS_OF_AN_EMITTER);
        group
    }

    pub fn first(&self) -> Member<'a> {
        self.members[0]
    }

    pub fn is_sorted(&self) -> bool {
        self.by_depth || self.by_birth
    }

    pub fn needs_records(&self) -> bool {
        self.is_sorted() || self.is_spatial || self.subject == Subject::Meshes
    }

    /// The records that each item takes; see `shaders/draw/records.wesl`.
    pub fn pairs(&self) -> u32 {
        match self.subject {
            Subject::Meshes => {
                1 + u32::from(self.has_mesh_traits()) + u32::from(self.has_shade_inputs())
            }
            _ if self.is_spatial => 3 + u32::from(self.has_shade_inputs()),
            _ => 1,
        }
    }

    /// Whether a user's shading reads parameters.
    pub fn has_shade_inputs(&self) -> bool {
        let parameters = &self.first().scene().parameters;
        let mut codes = self.members.iter().filter_map(|member| member.emitter().shade.as_ref());
        !parameters.is_empty() && codes.any(|code| !code.inputs(parameters).0.is_empty())
    }

    pub fn mesh(&self) -> Option<&'a MeshBuffers> {
        self.first().appearance().mesh.as_deref().filter(|_| self.subject == Subject::Meshes)
    }

    pub fn has_mesh_traits(&self) -> bool {
        let emitter = self.first().emitter();
        self.subject == Subject::Meshes
            && (emitter.is_scaled()
                || emitter.stretch != 0.0
                || emitter.shade.is_some()
                || emitter.erodes())
    }

    /// Whether it writes depth, and so comes before all else.
    pub fn is_solid(&self) -> bool {
        self.subject == Subject::Meshes && self.first().emitter().is_solid()
    }

    pub fn has_strips(&self) -> bool {
        self.members.iter().any(|member| member.is_strip())
    }

    pub fn has_shadows(&self) -> bool {
        self.members
            .iter()
            .any(|own| own.subject == Subject::Billboards && own.emitter().self_shadow > 0.0)
    }

    /// Whether the ages of `member` are among its keys.
    pub fn sorts_by_birth(&self, member: Member<'_>) -> bool {
        self.by_birth && member.needs_sorting_by_birth(true)
    }

    /// Whether it only adds light, which can be moved past other added light.
    pub fn adds(&self) -> bool {
        !self.is_sorted() && self.first().emitter().blend == Blend::Add
    }

    /// Whether the splat renderer may take some of its billboards: any that are order-free, or in
    /// depth order those that add their light in front of all that cover.
    pub fn can_splat(&self) -> bool {
        self.subject == Subject::Billboards
            && !self.has_strips()
            && self.splatted().next().is_some()
    }

    /// The members that those belong to.
    pub fn splatted(&self) -> impl Iterator<Item = Member<'a>> + Clone {
        self.members.iter().copied().filter(|&member| self.splats(member))
    }

    pub fn splats(&self, member: Member<'_>) -> bool {
        let emitter = member.emitter();
        !member.is_spatial()
            && (emitter.is_order_free() || self.by_depth && emitter.blend == Blend::Add)
    }

    /// Its billboards or nodes now.
    pub fn count(&self) -> u64 {
        self.members.iter().map(|member| member.count() * member.items_per_particle()).sum()
    }

    /// The most that it can have.
    pub fn most(&self) -> u64 {
        self.members.iter().map(|member| member.most() * member.items_per_particle()).sum()
    }
}

/// Cuts one simulation's `groups` into those that may share a layer.
pub fn runs<'g, 'a>(groups: &'g [Group<'a>]) -> impl Iterator<Item = &'g [Group<'a>]> {
    groups.chunk_by(|first, second| first.adds() && second.adds())
}
