//! Directed graphs and their algorithms, without recursion: a chain may be of any length.

/// Its nodes are numbered from 0.
pub struct Graph {
    /// Where each node's successors start in `targets`, and then where the last one's end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// A node's successors keep the order that they have among `edges`.
    pub fn new(nodes: usize, edges: &[(u32, u32)]) -> Self {
        let mut starts = vec![0; nodes + 1];
        for &(from, _) in edges {
            starts[from as usize] += 1;
        }
        for node in 1..=nodes {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn successors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let targets = &self.targets[self.starts[node] as usize..self.starts[node + 1] as usize];
        targets.iter().map(|&to| to as usize)
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.len()).flat_map(|from| self.successors(from).map(move |to| (from, to)))
    }

    pub(crate) fn reversed(&self) -> Self {
        let mut edges = Vec::with_capacity(self.targets.len());
        edges.extend(self.edges().map(|(from, to)| (to as u32, from as u32)));
        Self::new(self.len(), &edges)
    }

    /// Which nodes `entries` lead to, by way of those that are `open`.
    pub fn reachable(
        &self,
        entries: impl IntoIterator<Item = usize>,
        open: impl Fn(usize) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.len()];
        let mut pending = Vec::from_iter(entries);
        while let Some(node) = pending.pop() {
            if !reached[node] && open(node) {
                reached[node] = true;
                pending.extend(self.successors(node));
            }
        }
        reached
    }

    /// `root` and all that it leads to, nearest first, without those that were `seen` before.
    pub fn reach(&self, root: usize, seen: &mut [bool]) -> Vec<usize> {
        let (mut reached, mut next) = (vec![root], 0);
        seen[root] = true;
        while let Some(&from) = reached.get(next) {
            for to in self.successors(from) {
                if !seen[to] {
                    seen[to] = true;
                    reached.push(to);
                }
            }
            next += 1;
        }
        reached
    }

    /// Lets each node's bits flow to all that it leads to.
    pub fn spread(&self, bits: &mut [u64]) {
        let mut pending: Vec<_> = (0..self.len()).collect();
        while let Some(from) = pending.pop() {
            for to in self.successors(from) {
                if bits[from] & !bits[to] != 0 {
                    bits[to] |= bits[from];
                    pending.push(to);
                }
            }
        }
    }

    /// For each node, the number of its component: nodes share one if each leads to the other.
    /// This is Kosaraju's algorithm.
    pub fn strongly_connected(&self) -> Vec<usize> {
        let backwards = self.reversed();
        let (mut components, mut pending) = (vec![None; self.len()], Vec::new());
        for root in self.by_finish().into_iter().rev() {
            pending.push(root);
            while let Some(node) = pending.pop() {
                if components[node].is_none() {
                    components[node] = Some(root);
                    pending.extend(backwards.successors(node));
                }
            }
        }
        components.into_iter().flatten().collect()
    }

    /// The components that nothing outside them leads to, in the order of their first nodes.
    /// Whatever is unreachable follows from one of these.
    pub fn sources(&self) -> Vec<Vec<usize>> {
        let components = self.strongly_connected();
        let mut is_entered = vec![false; self.len()];
        for (from, to) in self.edges() {
            is_entered[components[to]] |= components[from] != components[to];
        }
        let mut nodes: Vec<_> =
            (0..self.len()).filter(|&node| !is_entered[components[node]]).collect();
        nodes.sort_by_key(|&node| components[node]);
        let sources = nodes.chunk_by(|&a, &b| components[a] == components[b]);
        let mut sources: Vec<_> = sources.map(<[_]>::to_vec).collect();
        sources.sort_unstable_by_key(|nodes| nodes[0]);
        sources
    }

    /// Every node, in the order that a depth-first search leaves them.
    fn by_finish(&self) -> Vec<usize> {
        let (mut order, mut seen, mut path) = (Vec::new(), vec![false; self.len()], Vec::new());
        for root in 0..self.len() {
            if seen[root] {
                continue;
            }
            seen[root] = true;
            path.push((root, self.successors(root)));

            while let Some((node, rest)) = path.last_mut() {
                match rest.find(|&next| !seen[next]) {
                    Some(next) => {
                        seen[next] = true;
                        path.push((next, self.successors(next)));
                    }
                    None => {
                        order.push(*node);
                        path.pop();
                    }
                }
            }
        }
        order
    }
}
