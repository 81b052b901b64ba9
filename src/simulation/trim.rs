//! Gives back the memory that a pool has had no use for in a while.

use super::arena::Arena;
use super::chunk::Chunk;
use super::pool::{Memory, Pool};
use super::state::InstanceState;
use crate::error::Result;
use crate::time::NANOS_PER_SECOND;

/// Less than so many spare bytes are not worth a copy.
const LEAST_WASTE: u64 = 1 << 16;
/// The wait doubles each time that a pool has to grow again, so that a need that comes and goes
/// soon stops allocating.
const FIRST_WAIT: i64 = NANOS_PER_SECOND / 2;
const LONGEST_WAIT: i64 = 64 * NANOS_PER_SECOND;

#[derive(Debug, Clone, Copy, Default)]
pub struct Patience {
    /// For how many nanoseconds the pool has been wasteful.
    waited: i64,
    doublings: u32,
    /// What it had after it last shrank.
    left: Option<u64>,
}

/// The slots that each arena is to keep, for so many `instances`.
fn needed(pool: &Pool, instances: u64) -> Vec<u32> {
    let (own, size) = (pool.sizing.kind(), pool.sizing.chunk_slots.max(1));
    let taken: u64 = pool
        .arenas
        .iter()
        .filter(|arena| arena.kind == own)
        .map(|arena| u64::from(arena.taken_slots()))
        .sum();
    let mut reserve = (instances * pool.sizing.chunks * u64::from(size)).saturating_sub(taken);
    let keep = |arena: &Arena| {
        let (taken, all) = (arena.taken_slots(), arena.slots());
        let reserved = if arena.kind == own { reserve.min((all - taken).into()) as u32 } else { 0 };
        reserve -= u64::from(reserved);
        match taken + reserved {
            0 => 0,
            needed if pool.sizing.is_shared && needed < all / 4 => {
                (2 * needed).next_multiple_of(size).min(all)
            }
            _ => all,
        }
    };
    pool.arenas.iter().map(keep).collect()
}

/// After `elapsed` nanoseconds more.
pub fn trim(
    (pools, patience, memory): (&mut [Pool], &mut [Patience], &mut Memory),
    instances: &mut [InstanceState],
    encoder: &mut wgpu::CommandEncoder,
    elapsed: i64,
) -> Result<()> {
    for (index, pool) in pools.iter_mut().enumerate() {
        let needed = needed(pool, instances.len() as u64);
        let spare = |(arena, needed): (&Arena, &u32)| {
            u64::from(arena.slots() - needed) * arena.kind.bytes_per_slot()
        };
        let (waste, slots): (u64, _) =
            (pool.arenas.iter().zip(&needed).map(spare).sum(), pool.slots());
        let patience = &mut patience[index];
        patience.doublings += u32::from(patience.left.take_if(|left| slots > *left).is_some());
        patience.waited =
            if waste < LEAST_WASTE { 0 } else { patience.waited.saturating_add(elapsed) };
        if patience.waited < (FIRST_WAIT << patience.doublings.min(16)).min(LONGEST_WAIT) {
            continue;
        }
        let mut chunks: Vec<&mut Chunk> =
            instances.iter_mut().flat_map(|own| &mut own.sources[index].chunks).collect();
        for (place, &slots) in needed.iter().enumerate().rev() {
            let arena = &mut pool.arenas[place];
            let freed = spare((arena, &slots));
            if slots == 0 {
                pool.arenas.remove(place);
                chunks.iter_mut().for_each(|chunk| chunk.arena -= usize::from(chunk.arena > place));
            } else if freed > 0 {
                let own = chunks
                    .iter_mut()
                    .map(|chunk| &mut **chunk)
                    .filter(|chunk| chunk.arena == place);
                arena.shrink((&pool.device, encoder), &pool.resources, slots, own)?;
            }
            memory.used -= freed;
        }
        (patience.waited, patience.left) = (0, Some(pool.slots()));
    }
    Ok(())
}
