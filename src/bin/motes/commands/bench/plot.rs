//! The sweep as a log-log plot.

use motes::Renderer;
use motes::measure::Workload;
use plotters::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::terminal;

pub const FRAME_AT_60_FPS_MS: f64 = 1e3 / 60.0;

/// The step is grey; then each renderer has a colour, dark for compute and light for closed form.
const COLORS: [RGBColor; 7] = [
    RGBColor(120, 120, 120),
    RGBColor(0, 90, 180),
    RGBColor(0, 130, 70),
    RGBColor(200, 70, 0),
    RGBColor(120, 185, 245),
    RGBColor(125, 210, 150),
    RGBColor(250, 175, 110),
];

pub fn svg(title: &str, all: &[Series]) -> Outcome<String> {
    let mut text = String::new();
    // The backend escapes markup, but XML has no way to write these.
    let title = title.replace(char::is_control, " ");
    draw(&mut text, &title, all).map_err(|error| {
        Failure::system(format!("cannot draw the plot: {error}"), "leave out --plot")
    })?;
    Ok(text)
}

fn draw(text: &mut String, title: &str, all: &[Series]) -> Result<(), Box<dyn std::error::Error>> {
    let range = |coordinate: fn(&(u64, f64)) -> f64| {
        let values = all.iter().flat_map(|series| &series.points).map(coordinate);
        values.clone().fold(f64::MAX, f64::min) / 1.2..values.fold(0.0, f64::max) * 1.2
    };
    let (counts, times) = (range(|point| point.0 as f64), range(|point| point.1));
    let times = times.start.min(0.8 * FRAME_AT_60_FPS_MS)..times.end.max(1.2 * FRAME_AT_60_FPS_MS);

    let page = SVGBackend::with_string(text, (900, 560)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(title, ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(50)
        .y_label_area_size(70)
        .build_cartesian_2d(counts.clone().log_scale(), times.log_scale())?;
    chart
        .configure_mesh()
        .light_line_style(WHITE)
        .label_style(("sans-serif", 15))
        .x_desc("particles")
        .y_desc("milliseconds")
        .x_label_formatter(&|count| terminal::count(*count as u64))
        .y_label_formatter(&|ms| format!("{}", *ms as f32))
        .draw()?;

    let budget = vec![(counts.start, FRAME_AT_60_FPS_MS), (counts.end, FRAME_AT_60_FPS_MS)];
    let lines = all.iter().zip(COLORS).map(|(series, color)| {
        let points = series.points.iter().map(|&(count, ms)| (count as f64, ms)).collect();
        (series.name.as_str(), points, color.filled().stroke_width(2), 3)
    });
    for (name, points, style, dot) in lines.chain([("60 fps", budget, BLACK.stroke_width(1), 0)]) {
        let line = chart.draw_series(LineSeries::new(points, style).point_size(dot))?;
        line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE.mix(0.9))
        .draw()?;
    Ok(page.present()?)
}

/// One column of the table: median milliseconds for each count, as far as it goes.
pub struct Series {
    pub name: String,
    pub work: (Workload, Renderer),
    pub points: Vec<(u64, f64)>,
}
