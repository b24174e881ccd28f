//! Format 1 did not name the rules that its writer knew, so they are listed here. A rule that has
//! come to see more since then is left out. Never add a name.

use std::collections::BTreeSet;

use super::Stored;

/// What every writer of format 1 knew.
const KNOWN: &str = "\
    ability-cards already-released app-quirk bad-config bad-file-name bad-guid bad-name \
    bad-quest-code broken-asset broken-room card-image card-image-shape card-style chained-chrono \
    class-rows combat-dice damaged-map-file defense-spelling dispatch-count distorted-pattern \
    doubtful-loot duplicate-id edited-output empty-reward extra-stream fixed-and-random foe-set \
    formula-result frame-outside-sheet global-order icon-pack-root icon-regions immunity-list \
    import-cycle include-comment include-cycle incomplete-quest index-out-of-range \
    job-without-gear lang-line link-from-simple-event link-shape loaded-as-config local-elsewhere \
    long-path loop-points loop-without-delay maybe-stock-file min-above-max misnamed-file \
    misplaced-record misread-number missing-deck missing-field missing-file missing-graphic \
    missing-include missing-override misspelt-element module-path monster-spells near-keyword \
    never-drawn never-included no-icon-files no-such-loot not-checked off-the-board out-of-range \
    outside-event outside-mod over-limit path-collision pipe-outside-hub quest-version \
    region-tiles repeated-event-label repeated-field repeated-scene-label replaces-base \
    reserved-prefix reversed-zone section-marker shared-map-root short-row signal-to-passive \
    similar-ids special-file spells-mismatch stat-rows stranger-file stray-world-line \
    surplus-values syntax terrain-size text-around-room text-cut-short too-few-outcomes \
    too-many-figures typography unclosed-column unclosed-section unconfirmed-id \
    undocumented-spelling unfamiliar-format unkillable-monster unknown-element unknown-event-label \
    unknown-event-type unknown-field unknown-function unknown-game unknown-id unknown-instruction \
    unknown-quest-command unknown-scene-label unknown-value unknown-variable unmatched-hair \
    unquoted-column unreadable untriggered-event unused-event-label unused-file unused-scene-label \
    view-leave-zone workshop-item workshop-limit world-signature wrong-arguments wrong-case \
    wrong-encoding wrong-kind wrong-operand wrong-type";

/// What a writer knew besides, if the file has a count of `rules`.
const KNOWN_WITH_COUNT: &str = "\
    assumed-encoding atlas-loses bad-game-file bare-scene-number cloud-placeholder \
    conflict-markers conflicting-attributes constant-test duplicate-value empty-cookie-name \
    endless-loop endless-run falls-through game-and-offer heals-nothing ignored-field lfs-pointer \
    lower-version misleading-indentation missing-elements missing-end nested-mod never-read \
    never-set never-started no-effect no-open-option no-result not-an-enchantment released-version \
    run-fault run-remark secret-key speaker-without-actor stray-copy stray-cr too-large-for-atlas \
    unlikely-value unmatched-jump unmatched-pattern unreachable-statement zeroed-file";

/// In a file without that count, what an `#include` repeats stands at another line than it does now.
const MOVED: [&str; 2] = ["duplicate-id", "repeated-scene-label"];

pub(super) fn from_format_1(json: &str) -> serde_json::Result<Stored> {
    let old: Stored<Option<u32>> = serde_json::from_str(json)?;
    let mut rules: BTreeSet<_> = KNOWN.split(' ').collect();
    if old.rules.is_some() {
        rules.extend(KNOWN_WITH_COUNT.split(' '));
    } else {
        for entry in old.warnings.iter().filter(|entry| MOVED.contains(&entry.rule.as_str())) {
            rules.remove(entry.rule.as_str());
        }
    }

    let rules = rules.into_iter().map(String::from).collect();
    Ok(Stored { rules, warnings: old.warnings, notes: old.notes })
}
