// The events that the host has asked for, in no order. `src/simulation/reports.rs` brings them back.

import package::common::batch::range;
import package::common::wide::Wide;

struct Report {
    position: vec3<f32>,
    reporter: u32,
    velocity: vec3<f32>,
    kind: u32,
    normal: vec3<f32>,
    emitter: u32,
    instant: Wide,
    id: Wide,
}

struct Reports {
    // With those that there was no room for.
    count: atomic<u32>,
    all: array<Report>,
}

@group(0) @binding(10) var<storage, read_write> reports: Reports;

fn report(own: Report, age: u32) {
    if (range.reporter != 0u) & (age <= range.reported_age) {
        let place = atomicAdd(&reports.count, 1u);
        if place < arrayLength(&reports.all) {
            reports.all[place] = own;
        }
    }
}
