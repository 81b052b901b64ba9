//! A report for programs.

use motes::verify::{Report, Tracking};
use serde_json::{Value, json};

pub fn to_json(name: &str, report: &Report) -> Value {
    let Report { compute, closed_form, audit, pictures, .. } = report;
    json!({
        "scene": name,
        "passed": report.passed(),
        "failures": report.failures(),
        "particles": report.particles,
        "instants": report.instants,
        "played_to": report.played_to.seconds(),
        "cut_short": report.cut_short,
        "wrong_ids": compute.wrong_ids + closed_form.wrong_ids,
        "max_position_error": compute.position_error,
        "share_of_bound": compute.share_of_bound,
        "max_reference_error": closed_form.position_error,
        "reference_share_of_bound": closed_form.share_of_bound,
        "max_opacity_error": compute.opacity_error.max(closed_form.opacity_error),
        "without_closed_form": report.without_closed_form.iter().map(|lack| json!({ "emitter": lack.emitter, "reason": lack.reason })).collect::<Vec<_>>(),
        "tracking": report.tracking.iter().map(tracking).collect::<Vec<_>>(),
        "control_strays": report.control_strays,
        "not_finite": report.not_finite,
        "seeking_differs": report.seeking_differs,
        "convergence": report.convergence.iter().map(|each| json!({ "emitter": each.emitter, "coarse": each.coarse, "fine": each.fine, "rounding": each.rounding })).collect::<Vec<_>>(),
        "pictures": {
            "lit_pixels": pictures.lit(),
            "share_matching": pictures.share_matching(),
            "mean_difference": pictures.mean_difference(),
        },
        "pool": {
            "live": audit.live,
            "free": audit.free,
            "leaked": audit.leaked,
            "doubled": audit.doubled,
            "stray": audit.stray,
        },
    })
}

fn tracking(own: &Tracking) -> Value {
    json!({
        "emitter": own.emitter,
        "passed": own.passed(),
        "has_stand_in": own.has_stand_in,
        "compared": own.compared,
        "strayed": own.strayed,
        "undecided": own.undecided,
        "max_position_error": own.position_error,
    })
}
