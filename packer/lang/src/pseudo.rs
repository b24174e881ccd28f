//! The pseudo-language: each text, accented and a third longer, so that what is left out shows.

use crate::placeholders::Markup;

/// All of these are in Windows-1252.
const PLAIN: &str = "aceinosuyzACEINOSUYZ";
const ACCENTED: &str = "àçéîñöšüýžÀÇÉÎÑÖŠÜÝŽ";

pub(crate) struct Pseudo<'a> {
    pub markup: Markup<'a>,
    pub can_show: &'a dyn Fn(char) -> bool,
    /// Scripts look at the first and the last letter of a name, to choose "a" or "an" or a plural.
    pub keeps_ends: bool,
}

impl Pseudo<'_> {
    /// From the most telling to the shortest, for where there is little room. `source` is not blank.
    pub(crate) fn versions(&self, source: &str) -> [String; 3] {
        let mut range = source.len() - source.trim_start().len()..source.trim_end().len();
        let mut brackets = [self.or('«', '('), self.or('»', ')')].map(String::from);
        if self.keeps_ends && self.markup.find(source).is_empty() {
            let mut letters = source[range.clone()].chars().map(char::len_utf8);
            range.start += letters.next().unwrap_or(0);
            range.end -= letters.next_back().unwrap_or(0);
            brackets = Default::default();
        }
        let (before, text, after) =
            (&source[..range.start], &source[range.clone()], &source[range.end..]);

        let (mut accented, mut letters) = (String::new(), 1usize);
        for (part, is_placeholder) in self.markup.split(text) {
            if is_placeholder {
                accented += part;
            } else {
                accented.extend(part.chars().map(|letter| self.accented(letter)));
                letters += part.chars().count();
            }
        }

        let [opening, closing] = brackets;
        let padding = self.or('·', '~').to_string().repeat(letters.div_ceil(3));
        [
            format!("{before}{opening}{accented}{padding}{closing}{after}"),
            format!("{before}{opening}{accented}{closing}{after}"),
            format!("{before}{accented}{after}"),
        ]
    }

    fn accented(&self, plain: char) -> char {
        let letter = PLAIN.find(plain).and_then(|position| ACCENTED.chars().nth(position));
        letter.map_or(plain, |letter| self.or(letter, plain))
    }

    fn or(&self, letter: char, plain: char) -> char {
        if (self.can_show)(letter) { letter } else { plain }
    }
}
