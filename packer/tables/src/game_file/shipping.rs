//! What a game file says of the size of its releases.

use modpacker_core::schema::Shipping;
use modpacker_core::tree::Node;

use super::{Loader, patterns};

impl Loader<'_, '_> {
    pub(super) fn shipping(&mut self, root: &Node) -> Shipping {
        let Some(section) = root.get("shipping") else { return Shipping::default() };
        let mut shipping = Shipping { only_used: patterns(section, "only_used"), budget: None };

        if let Some(node) = section.get("budget")
            && let Some(text) = node.text()
        {
            shipping.budget = bytes(text).zip(node.span.range());
            if shipping.budget.is_none() {
                self.fault(
                    node.span,
                    "this is not a size",
                    "write one such as \"50 MB\" or \"800 kB\"",
                );
            }
        }
        shipping
    }
}

/// "50 MB", "1.5GiB", or a number of bytes.
fn bytes(text: &str) -> Option<u64> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit: u64 = match text.trim()[number.len()..].to_ascii_lowercase().as_str() {
        "" | "b" | "bytes" => 1,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        "kib" => 1 << 10,
        "mib" => 1 << 20,
        "gib" => 1 << 30,
        _ => return None,
    };

    let bytes = (number.trim().parse::<f64>().ok()? * unit as f64).round();
    if bytes >= 1.0 { Some(bytes as u64) } else { None }
}
