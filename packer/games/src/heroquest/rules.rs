modpacker_core::declare_rules! { pub(super),
    /// `attack` or `defend` is neither a number nor a row of colour letters.
    /// Write a number of white dice, or one of `W`, `B`, `U`, `G`, `O`, `P` and `Y` for each die.
    COMBAT_DICE = Error "combat-dice";

    /// A monster stat has `defense`, but the guide's examples and real quests use `defend`.
    /// A program that reads the quest may know only `defend`. This is an error if both are given
    /// and they differ.
    DEFENSE_SPELLING = Warning "defense-spelling";

    /// A word of your own is very similar to one of the guide's keywords, or a separator between words is missing.
    /// Free text is allowed, but it does not have the keyword's effect. If a tag or a damage type
    /// is spelt as you meant it, list it under `[known]` in `modpacker.toml`.
    NEAR_KEYWORD = Warning "near-keyword";

    /// `immune:` or `except:` in `de_options` lists nothing, or the two do not fit together.
    /// Write `immune:fire, ice`, or `immune:all, except:magic`.
    IMMUNITY_LIST = Warning "immunity-list";

    /// A monster is immune to all damage, with no exception.
    /// The heroes cannot kill it. If they should be able to, add `except:` and what hurts it.
    UNKILLABLE_MONSTER = Warning "unkillable-monster";

    /// A monster has the attack option `spells` but no `list_of_spells`, or the list but not the option.
    /// It needs both to cast spells.
    SPELLS_MISMATCH = Warning "spells-mismatch";

    /// A card style does not start with `EU` or `US`, or asks for two things that contradict each other.
    /// Give one frame first, then styles after semicolons: `EU;rules;die_symbols`.
    CARD_STYLE = Warning "card-style";

    /// No picture has the name that a monster's `image` gives.
    /// The user is then asked for a picture for the card. Ship a picture with that name, in any
    /// folder.
    CARD_IMAGE = Warning "card-image";

    /// The picture for a monster's card does not have a ratio of 4 to 3 (width to height).
    /// The pictures on printed cards have that shape, so yours may be cropped or stretched.
    CARD_IMAGE_SHAPE = Note "card-image-shape";

    /// A quest of version 1 contains a monster stat, `<questtext>` or another element of version 2.
    /// HeroScribe 2 looks for those only in later versions, and HeroScribe Enhanced Skull refuses
    /// the file. Use the form of version 1, or set `version="2.0"` on the quest.
    QUEST_VERSION = Warning "quest-version";

    /// A quest or an icon list needs HeroScribe 2, or has something else that HeroScribe Enhanced Skull cannot open or show.
    /// That matters only if you or your players use that editor. If not, set this rule to `allow`
    /// under `[rules]`. The whole mod gets three of these notes at most.
    NEEDS_EDITOR = Note "needs-editor";

    /// Two pieces that cannot share a square are on the same one, or a piece is placed twice.
    /// Figures, furniture and blocked squares exclude each other, and so do two traps. Letters,
    /// doors and room tiles go with anything. A figure may be on a trap, the stairway, a throne, a
    /// tomb, a coffin or the rack.
    SHARED_SQUARE = Warning "shared-square";

    /// A piece is outside its board, or a quest has more boards than its size has room for.
    /// It is not drawn. Squares count from 1, and the standard board has 26 by 19.
    OFF_THE_BOARD = Warning "off-the-board";

    /// HeroScribe does not know this XML element in this place.
    /// HeroScribe 2 ignores it, and HeroScribe Enhanced Skull refuses the file. This is a warning
    /// if it looks like a typo, and otherwise a note.
    UNKNOWN_ELEMENT = Warning "unknown-element";

    /// An icon or a board does not have exactly one picture for `Europe` and one for `USA`.
    /// HeroScribe loads both. They may have the same path.
    ICON_REGIONS = Warning "icon-regions";

    /// An icon list names pictures that are not in the mod, so they must come from HeroScribe's own folder.
    /// That is normal for a folder of quests, and is reported only once. An icon pack must ship its
    /// pictures.
    NO_ICON_FILES = Warning "no-icon-files";

    /// The mod has an icon list, but no `Objects.xml` at its root.
    /// HeroScribe imports a zip as an icon pack only if that file is at the top.
    ICON_PACK_ROOT = Note "icon-pack-root";
}
