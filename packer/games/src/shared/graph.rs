//! Algorithms on graphs, without recursion: a chain may be of any length.

/// For each node, the number of its component: nodes share one if each leads to the other.
/// `edges` gives the nodes that each node leads to. This is Kosaraju's algorithm.
pub(crate) fn strongly_connected(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut backwards = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| backwards[to].push(from));
    }
    let mut components = vec![None; edges.len()];
    for root in by_finish(edges).into_iter().rev() {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if components[node].is_none() {
                components[node] = Some(root);
                pending.extend(&backwards[node]);
            }
        }
    }
    components.into_iter().flatten().collect()
}

/// Every node, in the order that a depth-first search leaves them.
fn by_finish(edges: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; edges.len()]);
    let mut enter = |node: usize| {
        (!std::mem::replace(&mut seen[node], true)).then(|| (node, edges[node].iter()))
    };
    for root in 0..edges.len() {
        let mut path = Vec::from_iter(enter(root));
        while let Some((node, rest)) = path.last_mut() {
            match rest.next() {
                Some(&next) => path.extend(enter(next)),
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    order
}
