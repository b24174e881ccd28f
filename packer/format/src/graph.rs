//! The order of things that need one another, and the circles among them.

pub struct Order {
    /// Each comes after all that it leads to, unless a circle prevents that.
    pub nodes: Vec<usize>,
    /// No two share a node. In each, a node leads to the next, and the last to the first.
    pub circles: Vec<Vec<usize>>,
}

/// `edges` has, for each node, those that it leads to.
pub fn order(edges: &[Vec<usize>]) -> Order {
    #[derive(Clone, Copy)]
    enum State {
        New,
        /// At this depth of the path.
        Open(usize),
        Done,
    }

    let mut order = Order { nodes: Vec::with_capacity(edges.len()), circles: Vec::new() };
    let mut states = vec![State::New; edges.len()];
    for start in 0..edges.len() {
        if !matches!(states[start], State::New) {
            continue;
        }

        states[start] = State::Open(0);
        let mut path = vec![(start, edges[start].iter())];
        // From this depth on, no node of the path is in a circle yet.
        let mut free = 0;
        while let Some((node, rest)) = path.last_mut() {
            let Some(&next) = rest.next() else {
                states[*node] = State::Done;
                order.nodes.push(*node);
                path.pop();
                free = free.min(path.len());
                continue;
            };

            match states[next] {
                State::New => {
                    states[next] = State::Open(path.len());
                    path.push((next, edges[next].iter()));
                }
                State::Open(depth) if depth >= free => {
                    order.circles.push(path[depth..].iter().map(|(node, _)| *node).collect());
                    free = path.len();
                }
                _ => {}
            }
        }
    }
    order
}
