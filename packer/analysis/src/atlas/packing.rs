//! Lays rectangles out on pages, by the MaxRects method with the bottom-left rule.

type Size = (u32, u32);

pub(super) struct Page {
    pub size: Size,
    /// The position of each rectangle among those that were given, and its corner.
    pub placed: Vec<(usize, (u32, u32))>,
}

#[derive(Clone, Copy, PartialEq)]
struct Area {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

impl Area {
    fn contains(&self, other: &Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && self.right >= other.right
            && self.bottom >= other.bottom
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The largest parts of it on each side of `used`.
    fn around(self, used: Self) -> impl Iterator<Item = Self> {
        let sides = [
            Self { right: used.left, ..self },
            Self { left: used.right, ..self },
            Self { bottom: used.top, ..self },
            Self { top: used.bottom, ..self },
        ];
        sides.into_iter().filter(|side| side.left < side.right && side.top < side.bottom)
    }
}

/// Each of `sizes` must fit into `side`. `gap` stays free between them, and `round` gives the size
/// that a page of some width or height is stored with.
pub(super) fn pages(sizes: &[Size], side: u32, gap: u32, round: impl Fn(u32) -> u32) -> Vec<Page> {
    let sizes: Vec<_> = sizes.iter().map(|(width, height)| (width + gap, height + gap)).collect();
    let mut left: Vec<_> = (0..sizes.len()).collect();
    left.sort_by_key(|at| std::cmp::Reverse((sizes[*at].1, sizes[*at].0)));
    let finish =
        |page: Page| Page { size: (round(page.size.0 - gap), round(page.size.1 - gap)), ..page };
    let cost = |Page { size: (width, height), .. }: &Page| {
        (u64::from(*width) * u64::from(*height), *width.max(height))
    };

    let mut pages = Vec::new();
    while !left.is_empty() {
        let (page, rest) = fill(&sizes, &left, (side + gap, side + gap));
        let mut best = finish(page);

        // The last page is seldom full, and a narrower one may hold the same in less room.
        if rest.is_empty() {
            for width in widths(&sizes, &left) {
                let (page, rest) = fill(&sizes, &left, (round(width).min(side) + gap, side + gap));
                if !rest.is_empty() {
                    continue;
                }

                let page = finish(page);
                if cost(&page) < cost(&best) {
                    best = page;
                }
            }
        }
        pages.push(best);
        left = rest;
    }
    pages
}

/// From that of a square which would just hold them all.
fn widths(sizes: &[Size], which: &[usize]) -> impl Iterator<Item = u32> + use<> {
    let area: u64 = which.iter().map(|at| u64::from(sizes[*at].0) * u64::from(sizes[*at].1)).sum();
    let widest = which.iter().map(|at| sizes[*at].0).max().unwrap_or(0);
    [70, 100, 105, 115, 140]
        .into_iter()
        .map(move |percent| widest.max((area.isqrt() * percent / 100) as u32))
}

/// One page, cropped to what it holds, and those of `order` that found no room.
fn fill(sizes: &[Size], order: &[usize], (width, height): Size) -> (Page, Vec<usize>) {
    let mut free = vec![Area { left: 0, top: 0, right: width, bottom: height }];
    let (mut page, mut rest) = (Page { size: (0, 0), placed: Vec::new() }, Vec::new());
    let least = order.iter().fold((u32::MAX, u32::MAX), |least, at| {
        (least.0.min(sizes[*at].0), least.1.min(sizes[*at].1))
    });
    let holds = |area: &Area, (width, height): Size| {
        area.right - area.left >= width && area.bottom - area.top >= height
    };

    for &position in order {
        let size = sizes[position];
        let Some((top, left)) =
            free.iter().filter(|it| holds(it, size)).map(|it| (it.top, it.left)).min()
        else {
            rest.push(position);
            continue;
        };
        let used = Area { left, top, right: left + size.0, bottom: top + size.1 };
        page.placed.push((position, (left, top)));
        page.size = (page.size.0.max(used.right), page.size.1.max(used.bottom));

        let cut = free.extract_if(.., |area| area.overlaps(&used));
        let parts: Vec<_> =
            cut.flat_map(|area| area.around(used)).filter(|it| holds(it, least)).collect();
        for part in &parts {
            let is_within_another = parts.iter().any(|other| other != part && other.contains(part));
            if !is_within_another && !free.iter().any(|other| other.contains(part)) {
                free.push(*part);
            }
        }
    }
    (page, rest)
}
