//! An emitter's look in one view, as the shaders' uniform.

use super::finish::finish;
use super::group::{Member, Subject};
use super::plan::Unit;
use crate::layout::Look;
use crate::scene::{Blend, Emitter, Flipbook};

/// `boxes` are those of the layers that it is splatted and reduced into.
pub fn look(unit: &Unit<'_, '_>, member: Member<'_>, boxes: [u32; 2]) -> Look {
    let (emitter, (_, number), routes) = (member.emitter(), member.sprites(), unit.routes);
    let (book, trail) = (emitter.flipbook.as_ref(), emitter.trail.as_ref());
    let ribbon = emitter.ribbon.as_ref().filter(|_| member.subject == Subject::Ribbon);
    // Light and a round normal are as smooth as the sprite, and nothing else is known to be.
    let is_smooth = !member.is_strip()
        && !emitter.is_posed()
        && !emitter.erodes()
        && emitter.shade.is_none()
        && emitter.normal_map.is_none();
    let largest_splat =
        routes.largest_splat.filter(|_| unit.recipes.group.splats(member)).map_or(-1.0, |area| {
            match routes.has_quads {
                true => area,
                false => f32::MAX,
            }
        });
    Look {
        flipbook_starts: book
            .filter(|book| book.random_start)
            .map_or(0.0, |book| book.frames as f32),
        trail_length: trail.map_or(0.0, |trail| trail.length),
        style: style(emitter, number as u32),
        largest_splat,
        smooth_side: member
            .outline()
            .smooth_side
            .filter(|_| routes.reduces && is_smooth)
            .unwrap_or(1e30),
        first_record: unit.first_record,
        records: unit.items,
        first_mark: unit.lists.map_or(0, |lists| lists.first_word + 1 + lists.tiles),
        list_stride: unit.lists.filter(|_| !unit.is_nested()).map_or(0, |lists| lists.stride),
        splat_box: boxes[0],
        reduced_box: boxes[1],
        first_shade: unit.first_shade,
        prominence: routes.prominence,
        finish: finish(unit.recipes.group, member),
        mean_alpha: member.outline().mean_alpha,
        first_end: unit.first_end,
        first_grid: unit.shadows.first_word,
        grids: unit.shadows.grids,
        grid_side: unit.shadows.side,
        tile: ribbon.map_or(0, |ribbon| ribbon.tile),
        mesh_reach: emitter.mesh.as_ref().map_or(0.0, |mesh| mesh.half_size().length()),
        padding: 0,
        more_padding: [0; 2],
    }
}

/// The bits that `shaders/draw/billboard.wesl` describes.
fn style(emitter: &Emitter, sprite: u32) -> u32 {
    let book = emitter.flipbook.clone().unwrap_or(Flipbook::new(1, 1));
    let flags = [
        (1, emitter.blend == Blend::Premultiplied),
        (2, emitter.blend == Blend::Add),
        (3, emitter.has_mipmaps()),
        (7, book.blend),
        (8, book.fps.is_some()),
    ];
    let flags: u32 = flags.into_iter().map(|(bit, is_set)| u32::from(is_set) << bit).sum();
    flags | sprite << 4 | (book.columns - 1) << 9 | (book.rows - 1) << 14 | (book.frames - 1) << 19
}
