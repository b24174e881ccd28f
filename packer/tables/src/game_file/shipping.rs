//! What a game file says of its releases.

use modpacker_core::Folder;
use modpacker_core::schema::Shipping;
use modpacker_core::tree::Node;
use modpacker_format::ModPath;

use super::{Loader, patterns};

impl Loader<'_, '_> {
    pub(super) fn shipping(&mut self, root: &Node) -> Shipping {
        let Some(section) = root.get("shipping") else { return Shipping::default() };
        let mut shipping = Shipping {
            only_used: patterns(section, "only_used"),
            budget: None,
            json_folder: self.json_folder(section),
        };

        if let Some(node) = section.get("budget")
            && let Some(text) = node.text()
        {
            shipping.budget = bytes(text).zip(node.span.range());
            if shipping.budget.is_none() {
                let help = "write one such as \"50 MB\" or \"800 kB\"";
                self.fault(node.span, "this is not a size", help);
            }
        }
        shipping
    }

    fn json_folder(&mut self, section: &Node) -> Option<String> {
        let node = section.get("json_folder")?;
        let folder = Folder::join("", node.text()?).and_then(|path| ModPath::new(path).ok());
        let is_hidden = |path: &ModPath| path.split('/').any(|part| part.starts_with('.'));
        if folder.as_ref().is_none_or(is_hidden) {
            let help = "write one such as \"json\"";
            self.fault(node.span, "`json_folder` must name a folder inside the release", help);
        }

        for table in self.tables.clone().values() {
            if table.name.contains('/')
                || table.name.starts_with('.')
                || ModPath::new(format!("{}.schema.json", table.name)).is_err()
            {
                let message = "with `json_folder`, a table needs a name that its file can have";
                self.fault(table.at, message, "use letters and digits");
            }
        }
        Some(folder?.to_string())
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
