// Which birth of its range a particle is, and when that was.

import super::batch::{range, stage_words, table_texel};
import super::features::{BURSTS, CHILD, DROPS, EXPLICIT, FIRST_REPLAYS, HAS_SPAWN_DATA, LOOPS, MOVES, TIMED};
import super::random::Identity;
import super::streams::{spawn_data, spawn_element};
import super::wide::{Wide, wide_add, wide_multiply_add, wide_sub};

fn entry_of(back: u32) -> u32 {
    return range.newest_entry - back + select(0u, range.entries, back > range.newest_entry);
}

fn back_of(entry: u32) -> u32 {
    return range.newest_entry - entry + select(0u, range.entries, entry > range.newest_entry);
}

// How many groups of `length` lie between `place` in one group and `back` places before it.
fn groups_back(back: u32, place: u32, length: u32) -> u32 {
    return (back + (length - 1u - place)) / length;
}

// The first ancestor, which for most emitters is the particle itself.
fn identify(entries_back: u32) -> Identity {
    var identity: Identity;
    identity.entry = entry_of(entries_back);
    identity.key = range.key;
    var back = entries_back;
    if CHILD {
        back = groups_back(entries_back, range.newest_child_index, range.children_per_root);
        identity.child_index = range.newest_child_index + back * range.children_per_root - entries_back;
    }
    if HAS_SPAWN_DATA {
        identity.id = spawn_data[spawn_element(identity.entry)].id;
        identity.number = spawn_data[spawn_element(identity.entry)].number;
    }
    if EXPLICIT {
        return identity;
    }
    if DROPS {
        back += groups_back(back, range.newest_in_kept, range.kept) * range.skipped;
    }
    identity.bursts_back = back;
    var in_burst = 0u;
    if BURSTS {
        identity.bursts_back = groups_back(back, range.newest_in_burst, range.burst_count);
        in_burst = range.newest_in_burst + identity.bursts_back * range.burst_count - back;
    }
    identity.id = wide_sub(range.newest_id, Wide(back, 0u));
    identity.burst = wide_sub(range.newest_burst, Wide(identity.bursts_back, 0u));
    identity.number = identity.id;
    if LOOPS & (range.cycle != 0u) {
        let turned = identity.bursts_back % range.cycle;
        identity.burst = Wide(range.newest_in_cycle - turned + select(0u, range.cycle, turned > range.newest_in_cycle), 0u);
        identity.number = wide_multiply_add(identity.burst.x, range.burst_count, in_burst);
    }
    identity.number = select(identity.number, Wide(in_burst, 0u), FIRST_REPLAYS);
    return identity;
}

// The exact age: the newest birth's, plus floor(its rounding + bursts_back × period).
fn scheduled_age(identity: Identity) -> Wide {
    if HAS_SPAWN_DATA {
        return wide_sub(range.now, spawn_data[spawn_element(identity.entry)].instant);
    }
    if TIMED & MOVES {
        // See `simulation/making.wesl`.
        let pair = table_texel(stage_words[1].x + identity.bursts_back / 2u);
        return select(pair.xy, pair.zw, (identity.bursts_back & 1u) == 1u);
    }
    var carry = 0u;
    carry = period_word(identity.bursts_back, range.period_fraction.x, range.newest_rounding.x, carry);
    carry = period_word(identity.bursts_back, range.period_fraction.y, range.newest_rounding.y, carry);
    carry = period_word(identity.bursts_back, range.period_fraction.z, range.newest_rounding.z, carry);
    let whole = wide_multiply_add(identity.bursts_back, range.period.x, carry);
    return wide_add(range.newest_age, whole + Wide(0u, identity.bursts_back * range.period.y));
}

// One word of a long multiplication; returns the carry into the next.
fn period_word(periods: u32, word: u32, rounding: u32, carry: u32) -> u32 {
    return wide_add(wide_multiply_add(periods, word, rounding), Wide(carry, 0u)).y;
}
