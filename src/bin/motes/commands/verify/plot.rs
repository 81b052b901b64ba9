//! An experiment's curves as a picture.

use motes::verify::Finding;
use plotters::prelude::*;

const COLORS: [RGBColor; 3] = [RGBColor(0, 90, 180), RGBColor(200, 70, 0), RGBColor(30, 30, 30)];

pub fn svg(title: &str, finding: &Finding) -> Result<String, Box<dyn std::error::Error>> {
    let range = |coordinate: fn(&(f64, f64)) -> f64| {
        let values = finding
            .curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(coordinate)
            .filter(|own| own.is_finite());
        let [low, high] = [f64::min, f64::max].map(|pick| values.clone().fold(0.0, pick));
        let margin = 0.04 * (high - low).max(1e-9);
        low - margin..high + margin
    };
    let (across, mut up, mut text) = (range(|own| own.0), range(|own| own.1), String::new());
    // Room for the legend.
    up.end += 0.12 * finding.curves.len() as f64 * (up.end - up.start);
    {
        let page = SVGBackend::with_string(&mut text, (560, 360)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(title, ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(56)
            .build_cartesian_2d(across, up)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .label_style(("sans-serif", 14))
            .x_desc(finding.axes[0])
            .y_desc(finding.axes[1])
            .draw()?;
        for (curve, color) in finding.curves.iter().zip(COLORS) {
            let points = curve.points.iter().copied().filter(|own| own.1.is_finite());
            if curve.is_line {
                let style = color.stroke_width(2);
                chart
                    .draw_series(LineSeries::new(points, style))?
                    .label(&curve.name)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            } else {
                let dots = points.map(|own| Circle::new(own, 3, color.filled()));
                chart
                    .draw_series(dots)?
                    .label(&curve.name)
                    .legend(move |(x, y)| Circle::new((x + 10, y), 3, color.filled()));
            }
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font(("sans-serif", 14))
            .background_style(WHITE.mix(0.9))
            .draw()?;
        page.present()?;
    }
    Ok(text)
}
