//! Runs a loot program, which has three commands and no loops, to its final deck.

use std::collections::{BTreeMap, BTreeSet};

use modpacker_core::rules::{SYNTAX, WRONG_TYPE};
use modpacker_core::schema::Severity;
use modpacker_core::{Findings, Piece, Span, nearest, one_of, plural, spelling};
use modpacker_format::{Fields, Value};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::decoded::quoted;
use super::racket::{self, Datum, DatumKind, Number};
use super::rules::{DOUBTFUL_LOOT, NO_SUCH_LOOT};

const EXTEND: &str = "extend-standard-deck";
const STICKER: &str = "sticker";
const SPECIAL: &str = "add-special-loot";
pub(super) const COMMANDS: [&str; 3] = [EXTEND, STICKER, SPECIAL];
const MATERIALS: [&str; 3] = ["lumber", "metal", "hide"];
const HERBS: [&str; 6] =
    ["arrowvine", "axenut", "corpsecap", "flamefruit", "rockroot", "snowthistle"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Card {
    kind: &'static str,
    amounts: Vec<BigInt>,
}

impl std::fmt::Display for Card {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let amounts: Vec<_> = self.amounts.iter().map(BigInt::to_string).collect();
        write!(f, "({} {})", self.kind, modpacker_core::shown(&amounts.join(" ")))
    }
}

fn standard_deck() -> Vec<Card> {
    let mut deck = Vec::new();
    let mut add = |copies, kind, amounts: &[u8]| {
        let amounts = amounts.iter().map(|&amount| amount.into()).collect();
        deck.extend(std::iter::repeat_n(Card { kind, amounts }, copies));
    };
    add(12, "money", &[1]);
    add(6, "money", &[2]);
    add(2, "money", &[3]);
    for material in MATERIALS {
        add(2, material, &[1, 1, 1]);
        add(3, material, &[2, 2, 1]);
        add(3, material, &[2, 1, 1]);
    }

    for herb in HERBS {
        add(2, herb, &[1]);
    }
    add(1, "random-item", &[]);
    deck
}

struct Program<'f> {
    cards: Vec<Card>,
    specials: Vec<String>,
    /// The first command that `extend-standard-deck` would undo.
    changed_at: Option<Span>,
    /// An earlier command was faulty, so a card with stickers may be missing through that.
    is_unsure: bool,
    /// The last datum was no command. What follows may be more of the same mistake.
    follows_stray: bool,
    findings: &'f mut Findings,
}

pub(super) fn read(body: Piece, findings: &mut Findings) -> Fields {
    let commands = racket::read(body, findings);
    let mut program = Program {
        cards: Vec::new(),
        specials: Vec::new(),
        changed_at: None,
        is_unsure: false,
        follows_stray: false,
        findings,
    };
    for command in &commands {
        program.is_unsure |= program.run(command).is_none();
    }

    let Program { cards, mut specials, is_unsure, .. } = program;
    if cards.is_empty() && !is_unsure {
        let at = commands.first().map_or(body.span.file.whole(), |first| first.written.span);
        let finding = DOUBTFUL_LOOT.at(at, "this deck has no money, material or herb card");
        findings
            .push(finding.help(format!("a program starts from no cards: begin with `{EXTEND}`")));
    }
    specials.sort_unstable();
    let mut copies = BTreeMap::<_, i64>::new();
    for card in &cards {
        *copies.entry(card).or_default() += 1;
    }

    let listed = copies.into_iter().map(|(card, copies)| {
        let amounts: Value =
            card.amounts.iter().map(|it| super::integer(&it.to_string())).collect();
        Fields::new().with("kind", card.kind).with("amounts", amounts).with("copies", copies)
    });
    Fields::new()
        .with("size", (cards.len() + specials.len()) as i64)
        .with("cards", listed.collect::<Value>())
        .with("specials", specials)
}

impl Program<'_> {
    /// Reports that `datum` is not what is `wanted`.
    fn refuse<T>(&mut self, datum: &Datum, wanted: &str) -> Option<T> {
        let message = format!("expected {wanted}, found {}", quoted(datum.written.text));
        if !datum.is_faulty() {
            self.findings.push(SYNTAX.at(datum.written.span, message));
        }
        None
    }

    /// The one of the `known` words that `datum` is, or was meant to be.
    fn word(&mut self, datum: &Datum, noun: &str, known: &[&'static str]) -> Option<&'static str> {
        let word = datum.symbol().unwrap_or_default();
        if let Some(found) = known.iter().find(|known| **known == word) {
            return Some(found);
        }
        let Some(meant) = nearest(word, known.iter().copied()) else {
            return self.refuse(datum, &format!("{noun} ({})", one_of(known)));
        };
        let at = datum.written.span;
        self.findings.push(if meant.eq_ignore_ascii_case(word) {
            spelling::miscased(word, meant, at).severity(Severity::Error).fix(at, meant)
        } else {
            SYNTAX.at(at, format!("{} is not {noun}", quoted(word))).suggest(Some(meant))
        });
        Some(meant)
    }

    fn run(&mut self, command: &Datum) -> Option<()> {
        let head = match &command.kind {
            DatumKind::List(items) | DatumKind::Dotted(items) => items.first().unwrap_or(command),
            _ => command,
        };
        let is_near = nearest(head.symbol().unwrap_or_default(), COMMANDS).is_some();
        if std::mem::replace(&mut self.follows_stray, true) && !is_near {
            return None;
        }

        let name = self.word(head, "a loot command", &COMMANDS)?;
        self.follows_stray = name != EXTEND && !matches!(command.kind, DatumKind::List(_));
        if name == EXTEND {
            if let Some(earlier) = self.changed_at.take() {
                let message = format!("`{EXTEND}` discards what the commands above it did");
                let finding = DOUBTFUL_LOOT.at(head.written.span, message).help("put it first");
                self.findings.push(finding.related(earlier, "this has no effect"));
            }
            (self.cards, self.specials) = (standard_deck(), Vec::new());
            return Some(());
        }
        let DatumKind::List(items) = &command.kind else {
            return self.refuse(command, &format!("`({name} …)`"));
        };
        self.changed_at.get_or_insert(head.written.span);
        if name == STICKER { self.stickers(&items[1..]) } else { self.add_specials(&items[1..]) }
    }

    fn add_specials(&mut self, names: &[Datum]) -> Option<()> {
        // A name that lacks its quotes is several words, and one mistake.
        let is_text = |name: &Datum| matches!(name.kind, DatumKind::Text(_));
        for run in names.chunk_by(|a, b| !is_text(a) && !is_text(b)) {
            if let DatumKind::Text(name) = &run[0].kind {
                self.specials.push(name.clone());
            } else if run[0].written.text.starts_with(|c| spelling::plain(c) == Some("\"")) {
                self.refuse::<()>(&run[0], "a name in straight quotes (`\"`), not curly ones");
            } else {
                self.refuse::<()>(&run[0], "a name in double quotes");
            }
        }
        Some(())
    }

    fn stickers(&mut self, pairs: &[Datum]) -> Option<()> {
        let (mut stickered, mut is_whole) = (Vec::new(), true);
        for pair in pairs {
            let Some((count, mut card, at)) = self.pair(pair) else {
                is_whole = false;
                continue;
            };
            if self.take(&card, at, !stickered.is_empty()) {
                card.amounts.iter_mut().for_each(|amount| *amount += &count);
                stickered.push(card);
            } else {
                is_whole = false;
            }
        }
        self.cards.append(&mut stickered);
        if is_whole { Some(()) } else { None }
    }

    /// Takes `card` out of the deck, or says why it is not there.
    fn take(&mut self, card: &Card, at: Span, follows_others: bool) -> bool {
        if self.cards.is_empty() && !follows_others {
            let finding = NO_SUCH_LOOT.at(at, "the deck has no card to put a sticker on yet");
            let finding = finding.help(format!("begin the program with `{EXTEND}`"));
            if !self.is_unsure {
                self.findings.push(finding);
            }
            (self.cards, self.changed_at) = (standard_deck(), None);
        }
        if let Some(found) = self.cards.iter().position(|held| held == card) {
            self.cards.swap_remove(found);
            return true;
        }

        let left = self.cards.iter().filter(|held| held.kind == card.kind);
        let left: BTreeSet<_> = left.collect();
        // Stickers raise all of a card's amounts alike.
        let could_grow = |held: &&Card| {
            let rises: Vec<_> =
                card.amounts.iter().zip(&held.amounts).map(|(a, b)| a - b).collect();
            rises.iter().all(|rise| rise.is_positive() && *rise == rises[0])
        };
        if self.is_unsure && left.iter().any(could_grow) {
            return false;
        }

        let mut finding = NO_SUCH_LOOT.at(at, format!("the deck has no `{card}` at this point"));
        if !left.is_empty() {
            finding = finding.help(format!("it still has {}", one_of(left)));
        }
        if follows_others {
            finding =
                finding.help("a card that got a sticker from this command can get another only from a later command");
        }
        self.findings.push(finding);
        false
    }

    fn pair(&mut self, pair: &Datum) -> Option<(BigInt, Card, Span)> {
        if let DatumKind::List(items) = &pair.kind
            && let [count, card] = &items[..]
        {
            let (count, at) = (self.count(count), card.written.span);
            return self.card(card).zip(count).map(|(card, count)| (count, card, at));
        }
        self.refuse(pair, "a count and a card, as in `[1 (money 2)]`")
    }

    /// The app adds a sticker for each of 0, 1, 2, … that is less than the number.
    fn count(&mut self, datum: &Datum) -> Option<BigInt> {
        let number = match &datum.kind {
            DatumKind::Number(Number::Exact(number) | Number::Inexact(number)) => number,
            _ => return self.refuse(datum, "a number of stickers"),
        };
        let count = number.ceil().to_integer().max(BigInt::zero());
        if count.is_zero() || !number.is_integer() {
            let written = quoted(datum.written.text);
            let message = format!("a count of {written} adds {count} to the card");
            let finding = DOUBTFUL_LOOT.at(datum.written.span, message);
            self.findings.push(finding.help("write a whole number of 1 or more"));
        }
        Some(count)
    }

    fn card(&mut self, datum: &Datum) -> Option<Card> {
        let (head, amounts) = match &datum.kind {
            DatumKind::List(items) if !items.is_empty() => (&items[0], Some(&items[1..])),
            _ => (datum, None),
        };
        let kinds = [&["money"][..], &MATERIALS, &HERBS].concat();
        let kind = self.word(head, "a kind of loot", &kinds)?;
        let wanted = if MATERIALS.contains(&kind) { 3 } else { 1 };
        match amounts {
            None if HERBS.contains(&kind) => Some(Card { kind, amounts: vec![1.into()] }),
            Some(amounts) if amounts.len() == wanted => {
                let amounts: Vec<_> = amounts.iter().map(|amount| self.amount(amount)).collect();
                Some(Card { kind, amounts: amounts.into_iter().collect::<Option<_>>()? })
            }
            _ => {
                let (amounts, ones) = (plural(wanted, "amount"), " 1".repeat(wanted));
                self.refuse(datum, &format!("`{kind}` with {amounts}, as in `({kind}{ones})`"))
            }
        }
    }

    fn amount(&mut self, datum: &Datum) -> Option<BigInt> {
        match &datum.kind {
            DatumKind::Number(Number::Exact(it)) if it.is_integer() && !it.is_negative() => {
                return Some(it.to_integer());
            }
            DatumKind::Faulty => return None,
            _ => {}
        }
        let written = quoted(datum.written.text);
        let message = format!("an amount is a whole number without a point, not {written}");
        self.findings.push(WRONG_TYPE.at(datum.written.span, message));
        None
    }
}
