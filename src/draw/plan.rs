//! Gives each group its routes, its batches, and its part of the workspace.

use super::Camera;
use super::choice::{Routes, Setting};
use super::group::{self, Group, Member};
use super::recipes::Recipes;
use super::shadow_grids::ShadowGrids;
use super::workspace::{self, Room};
use crate::error::{Error, InputError, Result};
use crate::gpu::range_table::RangeTable;
use crate::gpu::{Context, GRID_SIDE, TILE_WORDS};
use crate::layout::Lists;
use crate::particles::{BoundBatch, ChunkRange, Output, Walk};

/// The resolutions below the full one.
pub const MOST_HALVINGS: u32 = crate::layout::MOST_HALVINGS as u32;
/// A list that overflows costs a walk over its whole group. By then, filling so many large
/// billboards costs more than that.
const MOST_LARGE: u32 = 1 << 20;
const MOST_REDUCED: u32 = 1 << 16;
/// Each takes 3 bytes a pixel, and three passes. Later groups are drawn at full size.
const MOST_REDUCED_LAYERS: u32 = 8;
/// More would keep a GPU for seconds, until its watchdog ends the device.
const MOST_MESH_TRIANGLES: u64 = 1 << 28;
/// The words of a box in the marks. The first such place holds the count of large billboards.
const BOX_WORDS: u32 = 4;

/// What one set of lists and draws serves: a group with records, or a batch of a fused one.
pub struct Unit<'g, 'a> {
    pub recipes: Recipes<'g, 'a>,
    pub routes: Routes,
    pub batches: Vec<(Member<'a>, BoundBatch)>,
    /// Its billboards or nodes.
    pub items: u32,
    pub first_record: u32,
    /// The instances of its members that are sorted by birth, and its other members.
    pub labels: u32,
    /// Without any, its quads are all of its items.
    pub lists: Option<Lists>,
    /// In the marks, for the layers that it may open: of the splats, the reduced, and the carries.
    pub boxes: [u32; 3],
    /// Where its shade starts in the marks, or 0.
    pub first_shade: u32,
    /// Where the ends of its strips start in the marks.
    pub first_end: u32,
    pub shadows: ShadowGrids,
    /// It is the first of its group.
    pub is_first: bool,
}

impl Unit<'_, '_> {
    /// Whether its one list in paint order is cut into runs at several resolutions.
    pub fn is_nested(&self) -> bool {
        self.routes.reduces && !self.recipes.group.adds()
    }

    /// The particles that its splats and quads read, if it has no records.
    pub fn fused_batch(&self) -> Option<BoundBatch> {
        self.recipes.group.is_fused.then(|| self.batches[0].1.clone())
    }

    pub fn list_count(&self) -> u32 {
        if self.routes.reduces && !self.is_nested() { 1 + MOST_HALVINGS } else { 1 }
    }
}

pub struct Planner<'t> {
    context: &'t Context,
    table: &'t mut RangeTable,
    pub room: Room,
    /// What the sorted groups, which cannot do without, leave of the list.
    spare_entries: u32,
    reduced_layers: u32,
    /// Whether the last of those can take more added light.
    is_layer_open: bool,
}

/// Fuses the groups whose records do not fit. Those that cannot do without have the first claim.
pub fn fit_records(context: &Context, groups: &mut [Vec<Group<'_>>]) -> Result<()> {
    let most = workspace::most_records(context).min(workspace::most_entries(context));
    let mut records = 0;
    for needy in groups.iter().flatten().filter(|group| group.needs_records()) {
        records += needy.count() * u64::from(needy.pairs());
        let (label, room) = (needy.first().label(), most / u64::from(needy.pairs()));
        if records > most && needy.pairs() == 1 && needy.is_sorted() {
            return Err(Error::Unsupported(format!(
                "it sorts {most} particles in a view, and {label} is sorted among {records}; \
                 lower the count, or give it `order = \"none\"`"
            )));
        }
        if records > most {
            return Err(Error::Unsupported(format!(
                "a view has room for {room} particles like those of {label}; lower the count"
            )));
        }
        let triangles = needy.mesh().map_or(0, |mesh| mesh.triangles() * needy.count());
        if triangles > MOST_MESH_TRIANGLES {
            let problem = format!(
                "{label} has {triangles} triangles to draw, and the limit is {MOST_MESH_TRIANGLES}"
            );
            return Err(InputError::new(problem, "lower the count, or simplify the mesh").into());
        }
    }
    for group in groups.iter_mut().flatten().filter(|own| !own.needs_records() && !own.is_fused) {
        group.is_fused = records + group.count() > workspace::most_records(context);
        records += if group.is_fused { 0 } else { group.count() };
    }
    Ok(())
}

impl<'t> Planner<'t> {
    pub fn new(context: &'t Context, table: &'t mut RangeTable, groups: &[Vec<Group<'_>>]) -> Self {
        let sorted = groups.iter().flatten().filter(|group| group.is_sorted());
        let spare = workspace::most_entries(context) - sorted.map(Group::count).sum::<u64>();
        let room = Room { marks: BOX_WORDS.into(), ..Room::default() };
        Self {
            context,
            table,
            room,
            spare_entries: spare as u32,
            reduced_layers: 0,
            is_layer_open: false,
        }
    }

    /// The units of one simulation's `groups`, in paint order.
    pub fn units<'g, 'a>(
        &mut self,
        setting: Setting,
        groups: &'g [Group<'a>],
        camera: &Camera,
    ) -> Vec<Unit<'g, 'a>> {
        let mut units = Vec::new();
        for run in group::runs(groups) {
            let options = setting.options(run);
            let mut routes = setting.routes(run, &options, camera);
            self.claim_reduced_layer(run, &mut routes);
            for ((group, options), routes) in run.iter().zip(options).zip(routes) {
                let recipes = Recipes { setting, group, options };
                match group.is_fused {
                    _ if group.count() == 0 => {}
                    true => units.extend(self.fused(recipes, routes)),
                    false => units.push(self.recorded(recipes, routes)),
                }
            }
        }
        units
    }

    fn claim_reduced_layer(&mut self, run: &[Group<'_>], routes: &mut [Routes]) {
        let is_wanted =
            run.iter().zip(&*routes).any(|(group, own)| own.reduces && group.count() > 0);
        self.is_layer_open &= run[0].adds();
        if !is_wanted || self.is_layer_open {
            return;
        }
        if self.reduced_layers == MOST_REDUCED_LAYERS {
            return routes.iter_mut().for_each(|own| own.reduces = false);
        }
        self.reduced_layers += 1;
        self.is_layer_open = run[0].adds();
    }

    fn fused<'g, 'a>(&mut self, recipes: Recipes<'g, 'a>, routes: Routes) -> Vec<Unit<'g, 'a>> {
        let (Recipes { setting, group, .. }, particles) = (recipes, recipes.group.first());
        let commutes = group.adds() && setting.target.adds_whole_steps();
        let any_order = !routes.has_quads || commutes && setting.tuning.blends_commute;
        let mut chunk_ranges: Vec<ChunkRange<'_>> = particles.chunk_ranges().collect();
        if any_order {
            chunk_ranges.sort_by_key(|chunk_range| chunk_range.chunk.arena);
        }
        let walk = if any_order { Walk::AnyOrder } else { Walk::ByBirth };
        let batches = particles.bind(&chunk_ranges, walk, self.table, |_| Output::default());
        let unit = |(index, batch): (usize, BoundBatch)| {
            let items = batch.listed.items.saturating_mul(particles.items_per_particle() as u32);
            Unit {
                is_first: index == 0,
                ..self.unit(recipes, routes, vec![(particles, batch)], items)
            }
        };
        batches.into_iter().enumerate().map(unit).collect()
    }

    fn recorded<'g, 'a>(&mut self, recipes: Recipes<'g, 'a>, routes: Routes) -> Unit<'g, 'a> {
        let (group, mut batches) = (recipes.group, Vec::new());
        let (mut first_output, mut label) = (0, 0);
        for &member in &group.members {
            let (by_birth, mut instance, mut first_of_instance) =
                (group.sorts_by_birth(member), None, 0);
            let item = |chunk_range: ChunkRange<'a>| {
                let before = instance.replace(chunk_range.instance);
                if before != instance {
                    first_of_instance = first_output;
                    // Each instance's children are sorted among themselves.
                    label += u32::from(by_birth || before.is_none());
                }
                let output = Output { first: first_output, label: label - 1, first_of_instance };
                first_output += (chunk_range.count() * member.items_per_particle()) as u32;
                (output, chunk_range)
            };
            let mut placed: Vec<_> = member.chunk_ranges().map(item).collect();
            placed.sort_by_key(|(_, chunk_range)| chunk_range.chunk.arena);
            let (items, chunk_ranges): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
            let mut items = items.into_iter();
            let bound = member.bind(&chunk_ranges, Walk::ByBirth, self.table, |_| {
                items.next().expect("each range has an item")
            });
            batches.extend(bound.into_iter().map(|batch| (member, batch)));
        }
        // Those that cover leave their shade for the others.
        batches.sort_by_key(|&(member, _)| group.splats(member));
        let layers = if recipes.has_flipbook() { 4 } else { 2 + u32::from(group.is_sorted()) };
        self.room.record_layers = self.room.record_layers.max(layers);
        let unit = self.unit(recipes, routes, batches, group.count() as u32);
        self.room.records += unit.items * group.pairs();
        Unit { labels: label, ..unit }
    }

    fn unit<'g, 'a>(
        &mut self,
        recipes: Recipes<'g, 'a>,
        routes: Routes,
        batches: Vec<(Member<'a>, BoundBatch)>,
        items: u32,
    ) -> Unit<'g, 'a> {
        let boxes = [(); 3].map(|()| self.take_marks(BOX_WORDS));
        let has_shade = recipes.group.is_sorted() && routes.largest_splat.is_some();
        let first_shade = if has_shade { self.take_marks(GRID_SIDE * GRID_SIDE) } else { 0 };
        let first_end = if recipes.group.has_strips() { self.take_marks(2 * items) } else { 0 };
        let mut shadows = ShadowGrids::new(recipes.group);
        shadows.first_word = self.take_marks(shadows.words());
        let first_record = self.room.records;
        let mut unit = Unit {
            recipes,
            routes,
            batches,
            items,
            first_record,
            labels: 0,
            lists: None,
            boxes,
            first_shade,
            first_end,
            shadows,
            is_first: true,
        };
        // Only a list that is sure to fit can be nested.
        let is_sure = recipes.group.is_sorted() || items <= self.spare_entries;
        unit.routes.reduces &= is_sure || recipes.group.adds();
        if routes.has_quads && (routes.largest_splat.is_some() || !recipes.group.is_fused) {
            unit.lists = Some(self.lists(&unit));
        }
        unit
    }

    fn take_marks(&mut self, words: u32) -> u32 {
        self.room.marks += u64::from(words);
        (self.room.marks - u64::from(words)) as u32
    }

    fn lists(&mut self, unit: &Unit<'_, '_>) -> Lists {
        let (items, count) = (unit.items, unit.list_count());
        let is_split = unit.routes.largest_splat.is_some();
        let mut spare = |wanted: u32, lists: u32| {
            let each = wanted.min(self.spare_entries / lists.max(1));
            self.spare_entries -= each * lists;
            each
        };
        let capacity = match unit.recipes.group.is_sorted() {
            true => items,
            false => spare(if is_split { items.min(MOST_LARGE) } else { items }, 1),
        };
        let reduced_capacity = spare(items.min(MOST_REDUCED), count - 1);
        let tiles = items.div_ceil(32 * TILE_WORDS);
        let stride = 1 + tiles + tiles * TILE_WORDS;
        let mesh = unit.recipes.group.mesh();
        let quads_each = mesh.map_or(1, |mesh| mesh.triangles().div_ceil(2) as u32);
        let slice_length = (self.context.tuning.most_quads_in_a_pass / quads_each).max(1);
        let lists = Lists {
            first_word: self.take_marks(count * stride),
            stride,
            tiles,
            items,
            first_entry: self.room.entries,
            capacity,
            reduced_capacity,
            // It is known once the units are in the order in which they are drawn.
            first_draw: 0,
            slices: items.div_ceil(slice_length),
            slice_length,
            first_record: unit.first_record,
            is_split: is_split.into(),
            parts: mesh.map_or(1, |mesh| mesh.parts.len() as u32),
        };
        self.room.entries += capacity + (count - 1) * reduced_capacity;
        self.room.draws += lists.slices
            * lists.parts
            * if unit.is_nested() { 2 * MOST_HALVINGS + 1 } else { count };
        lists
    }
}
