//! A report for people: a line as each scene ends, and remarks at the end.

use motes::Scene;
use motes::verify::{Lack, Report};

use crate::terminal;

pub const LEGEND: &str = "\
compute:      the largest distance from the closed-form shader, and its share of the f32 bound
closed form:  the same for that shader against the f64 reference
traced:       without a closed form, the sampled particles that agree with the f64 reference
pictures:     the lit pixels that are within 4/255 in both modes or, without a closed form,
              by playing and by seeking";

/// The headings after the scene's and the result's, with their widths.
const COLUMNS: [(&str, usize); 8] = [
    ("particles", 11),
    ("ids", 6),
    ("compute", 12),
    ("closed form", 12),
    ("traced", 11),
    ("opacity", 7),
    ("pictures", 8),
    ("pool", 6),
];

/// Its columns are set before any result is known.
pub struct Table {
    name_width: usize,
}

impl Table {
    pub fn new(names: &[String]) -> Self {
        Self {
            name_width: names
                .iter()
                .map(|name| name.chars().count())
                .fold("scene".len(), usize::max),
        }
    }

    fn line(&self, name: &str, result: &str, cells: [&str; 8]) -> String {
        let cells = cells.iter().zip(COLUMNS).map(|(cell, (_, width))| format!("  {cell:>width$}"));
        format!("{name:<0$}  {result:<6}{1}", self.name_width, cells.collect::<String>())
    }

    pub fn headings(&self) -> String {
        self.line("scene", "result", COLUMNS.map(|(heading, _)| heading))
    }

    pub fn row(&self, name: &str, scene: &Scene, report: &Report) -> String {
        let shown = |is_known: bool, text: String| if is_known { text } else { "-".into() };
        let has_closed_form = report.without_closed_form.len()
            < scene.emitters.iter().filter(|own| !own.mute).count();
        let routes = [report.compute, report.closed_form];
        let [compute, closed_form] = routes.map(|route| {
            shown(
                has_closed_form,
                format!("{:.1e} {:>3.0}%", route.position_error, 100.0 * route.share_of_bound),
            )
        });
        let (compared, strayed) = report
            .tracking
            .iter()
            .fold((0, 0), |sum, own| (sum.0 + own.compared, sum.1 + own.strayed));
        let are_same = routes.iter().all(|route| route.wrong_ids == 0) && !report.seeking_differs;
        let cells = [
            &*terminal::count(report.particles),
            if are_same { "same" } else { "DIFFER" },
            &compute,
            &closed_form,
            &shown(compared > 0, format!("{}/{compared}", compared - strayed)),
            &shown(
                has_closed_form,
                format!("{:.1e}", routes[0].opacity_error.max(routes[1].opacity_error)),
            ),
            &shown(
                report.pictures.lit() > 0,
                format!("{:.2}%", 100.0 * report.pictures.share_matching()),
            ),
            if report.audit.is_clean() { "clean" } else { "BROKEN" },
        ];
        self.line(name, verdict(report), cells)
    }
}

pub fn verdict(report: &Report) -> &'static str {
    if report.passed() { "pass" } else { "FAIL" }
}

/// If it `is_brief`, without one for each emitter that has no closed form.
pub fn remarks(scene: &Scene, report: &Report, is_brief: bool) -> Vec<String> {
    let mut remarks = report.failures();
    if report.cut_short {
        let end = report.played_to;
        remarks.push(format!(
            "two and a quarter lives are too long, so it was played to {end}; --to sets that"
        ));
    }
    if report.particles > 0 && report.pictures.lit() == 0 {
        remarks.push("the camera saw no particle, so the pictures show nothing".into());
    }
    let lacks = report.without_closed_form.iter().filter(|_| !is_brief);
    remarks.extend(lacks.map(|own| lack(scene, report, own)));
    remarks
}

/// Why an emitter has no closed form, and what was found instead.
fn lack(scene: &Scene, report: &Report, Lack { emitter, reason, .. }: &Lack) -> String {
    let tracking = report.tracking.iter().find(|own| own.emitter == *emitter);
    let traced = match tracking {
        None => {
            let checked = "it was checked for finite values and for seeking against playing, and --experiments checks the physics";
            return format!(
                "{} has no closed form, because {reason}; {checked}",
                scene.label(*emitter)
            );
        }
        Some(own) if own.undecided > own.compared => {
            "most of its particles cannot be traced in f64; "
        }
        Some(own) if own.has_stand_in => "it was traced with a known force in place of the WGSL; ",
        _ => "",
    };
    let found = match report.convergence.iter().find(|each| each.emitter == *emitter) {
        Some(each) if each.fine <= each.rounding => {
            "halving the tick moves its median particle only by rounding".into()
        }
        Some(each) => {
            let advice = if each.passed() {
                ""
            } else {
                ", so its forces may be too stiff for this `tick_rate`"
            };
            format!(
                "halving the tick moves its median particle {:.1e}, then {:.1e}{advice}",
                each.coarse, each.fine
            )
        }
        None => "no moving particle was there to measure its error".into(),
    };
    format!("{} has no closed form, because {reason}; {traced}{found}", scene.label(*emitter))
}
