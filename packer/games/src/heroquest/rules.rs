crate::declare_rules! { pub(super),
    /// `attack` or `defend` is neither a number nor a row of colour letters.
    /// Write a number of white dice, or one of `W`, `B`, `U`, `G`, `O`, `P` and `Y` for each die.
    COMBAT_DICE = Error "combat-dice";

    /// A monster stat has `defense`, where the guide's examples and the real quests have `defend`.
    /// A reader may know only `defend`. It is an error if both are given and differ.
    DEFENSE_SPELLING = Warning "defense-spelling";

    /// A word of your own is very like one of the guide's, or several words lack their separator.
    /// Free text is allowed, but it has none of the keyword's effect. A tag or a damage type that
    /// you do mean can be listed under `[known]` in `modpacker.toml`.
    NEAR_KEYWORD = Warning "near-keyword";

    /// `immune:` or `except:` in `de_options` lists nothing, or the two do not fit together.
    /// Write `immune:fire, ice`, or `immune:all, except:magic`.
    IMMUNITY_LIST = Warning "immunity-list";

    /// A monster is immune to all damage, with no exception.
    /// The heroes cannot kill it. If they should be able to, add `except:` and what hurts it.
    UNKILLABLE_MONSTER = Warning "unkillable-monster";

    /// A monster has the attack option `spells` and no `list_of_spells`, or the list alone.
    /// It casts spells only with both.
    SPELLS_MISMATCH = Warning "spells-mismatch";

    /// A card style does not start with `EU` or `US`, or asks for two things that exclude each other.
    /// Give one frame first, then styles after semicolons: `EU;rules;die_symbols`.
    CARD_STYLE = Warning "card-style";

    /// No picture has the name that a monster's `image` gives.
    /// The card then asks its user for one. Ship a picture of that name, in any folder.
    CARD_IMAGE = Warning "card-image";

    /// The picture for a monster's card is not four wide to three high.
    /// The printed cards have that shape, so another may be cropped or stretched.
    CARD_IMAGE_SHAPE = Note "card-image-shape";

    /// A quest of version 1 holds a monster stat.
    /// HeroScribe 2 looks for stats only in later versions. Set `version="2.0"` on the quest.
    QUEST_VERSION = Warning "quest-version";

    /// A piece stands outside its board, or a quest has more boards than its size has room for.
    /// It is not drawn. Squares count from 1, and the standard board has 26 by 19.
    OFF_THE_BOARD = Warning "off-the-board";

    /// An XML element is none that HeroScribe has in that place, so it is ignored.
    /// It is a warning where it looks like a typo, and otherwise a note.
    UNKNOWN_ELEMENT = Warning "unknown-element";

    /// An icon or a board does not have exactly one picture for `Europe` and one for `USA`.
    /// HeroScribe loads both. They may have the same path.
    ICON_REGIONS = Warning "icon-regions";

    /// An icon list names pictures that the mod leaves to HeroScribe's own folder.
    /// That is usual for a folder of quests, and is reported once. Give that folder as `--base` to
    /// have them checked. An icon pack must ship its pictures.
    NO_ICON_FILES = Warning "no-icon-files";

    /// The mod has an icon list, but no `Objects.xml` at its root.
    /// HeroScribe imports a zip as an icon pack only if that file is at the top.
    ICON_PACK_ROOT = Note "icon-pack-root";
}
