modpacker_core::declare_rules! { pub(super),
    /// A file does not start with `#lang` and one of Frosthaven Manager's four languages.
    /// Only that line tells the app how to read the file, and it must be exact. To ship any other
    /// `.rkt` file unchecked, mark it as `text` under `[files]` in `modpacker.toml`.
    LANG_LINE = Error "lang-line";

    /// The guide allows this spelling, but Frosthaven Manager refuses it.
    /// This is a bug in the app, but your file still has to load there. The message shows a
    /// spelling that works.
    APP_QUIRK = Error "app-quirk";

    /// A monster does not have one row of stats for each level from 0 to 7, normal and elite.
    /// The app needs all 16, even for a boss. Add those that the message lists.
    STAT_ROWS = Error "stat-rows";

    /// An ability deck does not have exactly eight cards, or a card has no ability.
    /// The app refuses the file. A card may be repeated, and an ability may be `""`.
    ABILITY_CARDS = Error "ability-cards";

    /// A monster's set has no ability deck in the monster's file or in what that file imports.
    /// Each file must load on its own, so a deck in a file that imports this one does not count.
    MISSING_DECK = Error "missing-deck";

    /// A formula gives a fraction, zero or less, or divides by zero, for some number of characters.
    /// The file loads, but the app fails when that monster is played. Round with `up(…)` or
    /// `down(…)`.
    FORMULA_RESULT = Warning "formula-result";

    /// The path of an import or of `aoe(…)` is spelt in a way that the app cannot follow.
    /// Folders are separated by `/`. An import takes only ASCII letters, digits and `- + _ . /`,
    /// and no dot within a folder's name.
    MODULE_PATH = Error "module-path";

    /// A bestiary imports itself, directly or through other files.
    /// The app refuses it. Move what the files share into a file that imports none of them.
    IMPORT_CYCLE = Error "import-cycle";

    /// A foe's set is not the set of its monster.
    /// The file loads, but the app fails when it sets up the scenario. If you give no set, the app
    /// uses the last word of the foe's name, even if the monster has another set. Write the set in
    /// parentheses after the name.
    FOE_SET = Warning "foe-set";

    /// A foe has more than ten figures for some number of characters.
    /// Figures are numbered from 1 to 10, so the app fails when it sets up the scenario.
    TOO_MANY_FIGURES = Warning "too-many-figures";

    /// The app draws an area pattern in a different shape from the one in its text.
    /// The app divides each symbol's column by two, and shifts every second row. Put the left-most
    /// symbol in the first column, and indent the rows above and below it by an odd number of
    /// spaces.
    DISTORTED_PATTERN = Warning "distorted-pattern";

    /// The word after `Infuse` or `Consume` is not shown as the element that you meant.
    /// The app knows fire, ice, air, earth, light, dark, darkness and `any`. Each `Consume` takes
    /// only one element.
    MISSPELT_ELEMENT = Warning "misspelt-element";

    /// A sticker is put on a loot card that is not in the deck at that point.
    /// Name a card by its current amounts. One `sticker` command can use each card only once.
    NO_SUCH_LOOT = Error "no-such-loot";

    /// A loot program loads, but part of it does not do what it seems to.
    /// Put `extend-standard-deck` first, because it discards everything before it. A number of
    /// stickers should be a whole number above zero.
    DOUBTFUL_LOOT = Warning "doubtful-loot";
}
