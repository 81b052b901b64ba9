// Which birth of its run a particle is, and when that was.

import super::batch::run;
import super::features::{BURSTS, CHILD, DROPS, EXPLICIT, FIRST_REPLAYS, LOOPS};
import super::random::Identity;
import super::streams::spawn_data;
import super::wide::{Wide, wide_add, wide_multiply_add, wide_sub};

fn entry_of(back: u32) -> u32 {
    return run.newest_entry - back + select(0u, run.entries, back > run.newest_entry);
}

fn back_of(entry: u32) -> u32 {
    return run.newest_entry - entry + select(0u, run.entries, entry > run.newest_entry);
}

// How many groups of `length` lie between `place` in one group and `back` places before it.
fn groups_back(back: u32, place: u32, length: u32) -> u32 {
    return (back + (length - 1u - place)) / length;
}

// The first ancestor, which for most emitters is the particle itself.
fn identify(entries_back: u32) -> Identity {
    var who: Identity;
    who.entry = entry_of(entries_back);
    who.key = run.key;
    var back = entries_back;
    if CHILD {
        back = groups_back(entries_back, run.newest_in_brood, run.brood);
        who.in_brood = run.newest_in_brood + back * run.brood - entries_back;
    }
    if EXPLICIT {
        who.id = spawn_data[run.base + who.entry].id;
        who.number = spawn_data[run.base + who.entry].number;
        return who;
    }
    if DROPS {
        back += groups_back(back, run.newest_in_kept, run.kept) * run.skipped;
    }
    who.bursts_back = back;
    var in_burst = 0u;
    if BURSTS {
        who.bursts_back = groups_back(back, run.newest_in_burst, run.burst_count);
        in_burst = run.newest_in_burst + who.bursts_back * run.burst_count - back;
    }
    who.id = wide_sub(run.newest_id, Wide(back, 0u));
    who.burst = wide_sub(run.newest_burst, Wide(who.bursts_back, 0u));
    who.number = who.id;
    if LOOPS & (run.cycle != 0u) {
        let turned = who.bursts_back % run.cycle;
        who.burst = Wide(run.newest_in_cycle - turned + select(0u, run.cycle, turned > run.newest_in_cycle), 0u);
        who.number = wide_multiply_add(who.burst.x, run.burst_count, in_burst);
    }
    who.number = select(who.number, Wide(in_burst, 0u), FIRST_REPLAYS);
    return who;
}

// The exact age: the newest birth's, plus floor(its rounding + bursts_back × period).
fn scheduled_age(who: Identity) -> Wide {
    if EXPLICIT {
        return wide_sub(run.now, spawn_data[run.base + who.entry].instant);
    }
    var carry = 0u;
    carry = period_word(who.bursts_back, run.period_fraction.x, run.newest_rounding.x, carry);
    carry = period_word(who.bursts_back, run.period_fraction.y, run.newest_rounding.y, carry);
    carry = period_word(who.bursts_back, run.period_fraction.z, run.newest_rounding.z, carry);
    let whole = wide_multiply_add(who.bursts_back, run.period.x, carry);
    return wide_add(run.newest_age, whole + Wide(0u, who.bursts_back * run.period.y));
}

// One word of a long multiplication; returns the carry into the next.
fn period_word(periods: u32, word: u32, rounding: u32, carry: u32) -> u32 {
    return wide_add(wide_multiply_add(periods, word, rounding), Wide(carry, 0u)).y;
}
