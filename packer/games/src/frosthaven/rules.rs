crate::declare_rules! { pub(super),
    /// A file does not open with `#lang` and one of Frosthaven Manager's four languages.
    /// That line alone tells the app how to read the file, and it must be exact. To ship another
    /// `.rkt` file unchecked, call it `text` under `[files]` in `modpacker.toml`.
    LANG_LINE = Error "lang-line";

    /// The guide allows this spelling, but Frosthaven Manager refuses it.
    /// The fault is the app's, but the file must load there. The message shows a spelling that works.
    APP_QUIRK = Error "app-quirk";

    /// A monster does not have one row of stats for each level from 0 to 7, normal and elite.
    /// The app needs all 16, even for a boss. Add those that the message lists.
    STAT_ROWS = Error "stat-rows";

    /// An ability deck does not have exactly eight cards, or a card has no ability.
    /// The app refuses the file. A card may be repeated, and an ability may be `""`.
    ABILITY_CARDS = Error "ability-cards";

    /// A monster's set has no ability deck in the monster's file or in what that file imports.
    /// Each file must load alone, so a deck in a file that imports this one does not count.
    MISSING_DECK = Error "missing-deck";

    /// A formula gives a fraction, zero or less, or divides by zero, for some number of characters.
    /// The file loads, and the app fails when that monster is played. Round with `up(…)` or `down(…)`.
    FORMULA_RESULT = Warning "formula-result";

    /// The path of an import or of `aoe(…)` is spelt in a way that the app cannot follow.
    /// Folders are separated by `/`. An import takes only ASCII letters, digits and `- + _ . /`,
    /// and no dot within a folder's name.
    MODULE_PATH = Error "module-path";

    /// A bestiary imports itself, directly or through others.
    /// The app refuses it. Move what the files share into one that imports none of them.
    IMPORT_CYCLE = Error "import-cycle";

    /// A foe's set is not the set of its monster.
    /// The file loads, and the app fails when it sets up the scenario. A foe's set is the last word
    /// of its name unless given, whatever the monster says: write it in parentheses after the name.
    FOE_SET = Warning "foe-set";

    /// A foe has more than ten figures for some number of characters.
    /// Figures are numbered from 1 to 10, so the app fails when it sets up the scenario.
    TOO_MANY_FIGURES = Warning "too-many-figures";

    /// The app draws an area pattern in another shape than its text shows.
    /// It halves each symbol's column, and shifts every other row. Start the left-most symbol in the
    /// first column, and indent the rows next to it by an odd number of spaces.
    DISTORTED_PATTERN = Warning "distorted-pattern";

    /// What follows `Infuse` or `Consume` is not shown as the element that was meant.
    /// The app knows fire, ice, air, earth, light, dark, darkness and `any`, and one for each `Consume`.
    MISSPELT_ELEMENT = Warning "misspelt-element";

    /// A sticker is put on a loot card that the deck does not hold at that point.
    /// A card is named by its current amounts, and one `sticker` command takes each card only once.
    NO_SUCH_LOOT = Error "no-such-loot";

    /// A loot program loads, but part of it does not do what it seems to.
    /// `extend-standard-deck` belongs first, since it discards all before it, and a count of
    /// stickers should be a whole number above zero.
    DOUBTFUL_LOOT = Warning "doubtful-loot";
}
