//! Charts for the report.

use askama::Template;

use crate::describe::words::{digits_to_tell_apart, rounded};
use crate::view::words::hundredths;

/// The margin on the left, which has room for ticks of four characters and grows for longer ones.
const LEFT: f64 = 52.0;
const CHARACTER_WIDTH: f64 = 7.0;
const RIGHT: f64 = 18.0;
const TOP: f64 = 22.0;
const BOTTOM: f64 = 42.0;
/// An axis ends here at the latest, and spans at least the inverse, so that its arithmetic cannot overflow.
const FARTHEST: f64 = 1e300;

#[derive(Template)]
#[template(path = "view/report/chart.svg", escape = "html")]
pub(super) struct Chart {
    width: f64,
    height: f64,
    x: Axis,
    y: Axis,
    lines: Vec<Line>,
    dots: Vec<[f64; 2]>,
    mark: Option<Mark>,
    /// Whether it has an upright line for the page's script to move.
    has_cursor: bool,
}

struct Line {
    points: String,
    colour: String,
    is_guide: bool,
}

struct Mark {
    x: f64,
    y: f64,
    text: String,
    anchor: &'static str,
}

pub(super) struct Axis {
    title: &'static str,
    is_logarithmic: bool,
    /// Values with their text. The first and the last are the ends of the axis.
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Round percentages that cover two fractions.
    pub fn percent(title: &'static str, least: f64, most: f64) -> Self {
        let step =
            [0.5, 1.0, 2.0, 5.0, 10.0].into_iter().find(|step| (most - least) * 100.0 <= 5.0 * step).unwrap_or(25.0);
        let first = (least * 100.0 / step + 1e-9).floor() as i32;
        let last = ((most * 100.0 / step - 1e-9).ceil() as i32).max(first + 1);
        let ticks =
            (first..=last).map(|tick| f64::from(tick) * step).map(|percent| (percent / 100.0, format!("{percent}%")));
        Self { title, is_logarithmic: false, ticks: ticks.collect() }
    }

    /// Round values that cover two values.
    pub fn linear(title: &'static str, least: f64, most: f64) -> Self {
        let [least, most] = [least, most].map(|end| end.clamp(-FARTHEST, FARTHEST));
        let span = if most - least > 1.0 / FARTHEST { most - least } else { least.abs().max(1.0) };
        let power = libm::pow(10.0, libm::log10(span / 5.0).floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| span <= 5.0 * step * power).unwrap_or(10.0) * power;
        let first = (least / step).floor();
        let steps = ((most / step).ceil() - first).clamp(1.0, 7.0) as u32;
        let values: Vec<_> = (0..=steps).map(|tick| (first + f64::from(tick)) * step).collect();
        let digits = digits_to_tell_apart(values.clone());
        let ticks = values.into_iter().map(|value| (value, rounded(value, digits)));
        Self { title, is_logarithmic: false, ticks: ticks.collect() }
    }

    /// Powers of two that cover two counts.
    pub fn doubling(title: &'static str, least: usize, most: usize) -> Self {
        let first = least.ilog2();
        let last = most.max(2 * least).next_power_of_two().ilog2();
        let stride = (last - first).div_ceil(7);
        let ticks = (0..=(last - first).div_ceil(stride)).map(|tick| 1u64 << (first + tick * stride));
        Self { title, is_logarithmic: true, ticks: ticks.map(|count| (count as f64, count.to_string())).collect() }
    }

    fn longest_tick(&self) -> usize {
        self.ticks.iter().map(|(_, text)| text.len()).max().unwrap_or(0)
    }

    fn fraction(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { libm::log2(value) } else { value };
        let least = scaled(self.ticks[0].0);
        let most = scaled(self.ticks[self.ticks.len() - 1].0);
        (scaled(value.clamp(-FARTHEST, FARTHEST)) - least) / (most - least)
    }
}

impl Chart {
    pub fn new(width: f64, height: f64, x: Axis, y: Axis) -> Self {
        Self { width, height, x, y, lines: Vec::new(), dots: Vec::new(), mark: None, has_cursor: false }
    }

    pub fn across(&self, value: &f64) -> f64 {
        hundredths(self.left() + self.x.fraction(*value) * (self.width - self.left() - self.right()))
    }

    fn left(&self) -> f64 {
        LEFT + CHARACTER_WIDTH * self.y.longest_tick().saturating_sub(4) as f64
    }

    /// Half of the last tick stands out past the plot.
    fn right(&self) -> f64 {
        RIGHT.max(CHARACTER_WIDTH * self.x.longest_tick() as f64 / 2.0 + 2.0)
    }

    /// Whether a tick along the bottom has its text, since long ones would run into each other.
    fn is_named(&self, tick: &usize) -> bool {
        let room = (self.width - self.left() - self.right()) / (self.x.ticks.len() - 1) as f64;
        tick.is_multiple_of((CHARACTER_WIDTH * (self.x.longest_tick() + 1) as f64 / room).ceil().max(1.0) as usize)
    }

    fn down(&self, value: &f64) -> f64 {
        hundredths(self.height - BOTTOM - self.y.fraction(*value) * (self.height - TOP - BOTTOM))
    }

    /// A line with no colour is a faint guide.
    pub fn line(mut self, points: impl IntoIterator<Item = [f64; 2]>, colour: Option<String>) -> Self {
        let mut points: Vec<_> =
            points.into_iter().map(|[x, y]| format!("{:.1},{:.1}", self.across(&x), self.down(&y))).collect();
        points.dedup();
        self.lines.push(Line {
            points: points.join(" "),
            is_guide: colour.is_none(),
            colour: colour.unwrap_or("#b5bdc6".to_owned()),
        });
        self
    }

    pub fn dots(mut self, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.dots = points.into_iter().map(|[x, y]| [self.across(&x), self.down(&y)]).collect();
        self
    }

    pub fn with_cursor(self) -> Self {
        Self { has_cursor: true, ..self }
    }

    /// A dot on an upright line, named above the plot.
    pub fn mark(mut self, [x, y]: [f64; 2], text: String) -> Self {
        let anchor = ["start", "middle", "middle", "end"][((self.x.fraction(x) * 4.0) as usize).min(3)];
        self.mark = Some(Mark { x: self.across(&x), y: self.down(&y), text, anchor });
        self
    }
}
