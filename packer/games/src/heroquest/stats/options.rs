//! `at_options` and `de_options`.

use std::collections::BTreeSet;

use modpacker_core::{Record, Span, nearest, shown};
use modpacker_format::Value;

use super::words::{AttributeWords, normal};
use crate::heroquest::rules::{IMMUNITY_LIST, UNKILLABLE_MONSTER};

/// The keywords in order of name, then the free text as it was written.
pub(super) fn attack(words: &mut AttributeWords) -> Value {
    let (mut keywords, mut free) = (BTreeSet::new(), Vec::new());
    for item in words.items(|words, part| words.keyword("attack", part).is_some()) {
        if let Some(keyword) = words.keyword("attack", item) {
            keywords.insert(keyword.to_owned());
        } else {
            words.findings.extend(words.near_miss(item, &words.spellings("attack")));
            free.push(normal(item));
        }
    }
    keywords.into_iter().chain(free).collect()
}

const OPENERS: [&str; 2] = ["immune", "except"];
const IMMUNE: usize = 0;
const EXCEPT: usize = 1;

/// `de_options`, as far as it has been read from left to right.
#[derive(Default)]
struct Defence {
    keywords: BTreeSet<&'static str>,
    /// For each of the [`OPENERS`], where it stands and what follows it.
    opened: [Option<Span>; 2],
    lists: [BTreeSet<String>; 2],
    current: Option<usize>,
}

/// Gives the keywords, and puts the two lists into `monster`.
pub(super) fn defence(monster: &mut Record, words: &mut AttributeWords) -> Value {
    let mut defence = Defence::default();
    for item in words.items(|words, part| words.keyword("defence", part).is_some()) {
        defence.item(item, words);
    }
    defence.check(words);
    for (name, list) in OPENERS.into_iter().zip(defence.lists) {
        monster.fields.insert(name, Value::from_iter(list));
    }
    defence.keywords.into_iter().collect()
}

impl Defence {
    /// What stands between two commas. Where a comma or a colon is left out, it is several things.
    fn item<'a>(&mut self, item: &'a str, words: &mut AttributeWords<'a, '_>) {
        let offset = |part: &str| part.as_ptr() as usize - item.as_ptr() as usize;
        let parts = item.split(|c: char| c.is_whitespace() || c == ':' || c == ';');
        let mut done = 0;
        for part in parts.filter(|part| !part.is_empty()) {
            let (start, end) = (offset(part), offset(part) + part.len());
            let (word, at) = (normal(part), words.attribute.at(part));
            let colon = item[end..].trim_start().starts_with(':');
            let opener = nearest(&word, OPENERS).filter(|opener| colon || *opener == word);
            let keyword = words.keyword("defence", part);
            if opener.is_none() && keyword.is_none() {
                continue;
            }
            self.entry(&item[done..start], words);
            done = end;
            self.keywords.extend(keyword);
            let mistake = match opener {
                _ if start > 0 && !item[..start].trim_end().ends_with(':') => {
                    Some(format!("`{}` needs a comma before it", shown(part)))
                }
                Some(opener) if opener != word => {
                    Some(format!("`{}:` is read as `{opener}:`", shown(part)))
                }
                Some(opener) if !colon && end < item.len() => {
                    Some(format!("`{opener}` needs a colon after it"))
                }
                _ => None,
            };
            if let Some(mistake) = mistake {
                let help = "the form is `master, immune:all, except:fire, magic`";
                words.findings.push(IMMUNITY_LIST.at(at, mistake).help(help));
            }
            if let Some(list) = OPENERS.iter().position(|name| Some(*name) == opener) {
                self.opened[list].get_or_insert(at);
                self.current = Some(list);
            }
        }
        self.entry(&item[done..], words);
    }

    /// Text that is no keyword: a kind of damage, if a list is open.
    fn entry<'a>(&mut self, text: &'a str, words: &mut AttributeWords<'a, '_>) {
        let entries = text.split(';').map(|it| it.trim().trim_start_matches(':').trim_start());
        for entry in entries.filter(|entry| !entry.is_empty()) {
            let mut keywords = words.spellings("defence");
            let typo = nearest(&normal(entry), keywords.iter().copied()).is_some();
            if let Some(list) = self.current
                && !typo
                && !entry.contains(':')
            {
                self.lists[list].insert(words.open_word("damage_types", entry));
            } else {
                keywords.push("immune:");
                words.findings.push(words.unknown(entry, &keywords));
            }
        }
    }

    fn check(&self, words: &mut AttributeWords) {
        let all = self.lists[IMMUNE].contains("all");
        let lists = [IMMUNE, EXCEPT].into_iter();
        let mut opened = lists.filter_map(|list| Some((list, self.opened[list]?)));
        let empty = opened.find(|(list, _)| self.lists[*list].is_empty());

        let finding = match (empty, self.opened) {
            (Some((list, at)), _) => {
                let name = OPENERS[list];
                IMMUNITY_LIST
                    .at(at, format!("`{name}` lists no kind of damage"))
                    .help(format!("name some after a colon, as in `{name}:fire, ice`"))
            }
            (None, [_, Some(at)]) if !all => IMMUNITY_LIST
                .at(at, "`except:` makes sense only after `immune:all`")
                .help("damage that `immune:` does not list hurts the monster anyway"),
            (None, [Some(at), None]) if all => UNKILLABLE_MONSTER
                .at(at, "nothing can hurt this monster")
                .help("name what does, as in `immune:all, except:magic`"),
            _ => return,
        };
        words.findings.push(finding);
    }
}
