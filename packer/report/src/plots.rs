//! The Balance page: plots of one number against another, or against a group.

use serde::Serialize;
use serde_json::json;

use crate::page::Page;
use crate::site::Site;

/// What `plots.js` takes.
#[derive(Default, Serialize)]
pub(crate) struct Plot {
    pub title: String,
    pub about: String,
    /// What the numbers of each point are. With more than two, the reader picks.
    pub axes: Vec<String>,
    /// If there are any, a point's second number is a position among these.
    pub groups: Vec<String>,
    pub points: Vec<Point>,
}

#[derive(Serialize)]
pub(crate) struct Point {
    pub name: String,
    pub href: String,
    pub numbers: Vec<Option<f64>>,
    /// A number of it is worked out, and not confirmed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub probable: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub outlier: bool,
}

impl Point {
    pub(crate) fn of(site: &Site, record: usize, numbers: [i64; 2]) -> Self {
        let numbers = numbers.map(|number| Some(number as f64)).into();
        Self {
            name: site.title(record),
            href: site.href(record),
            numbers,
            probable: false,
            outlier: false,
        }
    }
}

impl Plot {
    pub(crate) fn new(
        title: &str,
        about: &str,
        axes: [&str; 2],
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let (axes, points) = (axes.map(String::from).into(), points.into_iter().collect());
        Self { title: title.into(), about: about.into(), axes, groups: Vec::new(), points }
    }

    /// A row for each group, with a number of each of its records. One that lies more than one
    /// and a half times the middle half's width, and more than `least`, from that half is an outlier.
    pub(crate) fn add_group(
        &mut self,
        site: &Site,
        name: String,
        mut members: Vec<(i64, usize)>,
        least: i64,
    ) {
        members.sort_unstable();
        members.dedup();
        let Some(last) = members.len().checked_sub(1) else { return };
        let (low, high) = (members[last.div_ceil(4)].0, members[last - last.div_ceil(4)].0);
        let reach = (high.saturating_sub(low).saturating_mul(3) / 2).max(least);
        for (number, record) in members {
            let outlier = last >= 3
                && (number < low.saturating_sub(reach) || number > high.saturating_add(reach));
            self.points.push(Point {
                outlier,
                ..Point::of(site, record, [number, self.groups.len() as i64])
            });
        }
        self.groups.push(name);
    }
}

/// `None` if no plot has a point.
pub(crate) fn page(mut plots: Vec<Plot>) -> Option<Page> {
    plots.retain(|plot| !plot.points.is_empty());
    if plots.is_empty() {
        return None;
    }
    Some(Page::view("Balance", "plots.html", json!({})).with_data(&plots))
}
