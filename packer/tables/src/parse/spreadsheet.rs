//! What a spreadsheet leaves in a cell in the place of what was typed.

use modpacker_core::scalar::is_digits;

/// What Excel and LibreOffice show for a formula that has failed: in English, and then in German,
/// French, Spanish, Portuguese, Italian, Dutch, Polish, Swedish and Russian.
const FAILURES: &str = "\
    #N/A #REF! #DIV/0! #VALUE! #NAME? #NUM! #NULL! #SPILL! #ERROR! #CALC! #FIELD! #BLOCKED! #BUSY! \
    #CONNECT! #UNKNOWN! #EXTERNAL! #PYTHON! #GETTING_DATA #NV #BEZUG! #WERT! #ZAHL! #ÜBERLAUF! \
    #VALEUR! #NOM? #NOMBRE! #NUL! #N/D #¡REF! #¡DIV/0! #¡VALOR! #¿NOMBRE? #¡NUM! #¡NULO! #VALOR! \
    #NOME? #NÚM! #NULO! #RIF! #VALORE! #NULLO! #N/B #VERW! #WAARDE! #NAAM? #GETAL! #DEEL/0! #N/D! \
    #ADR! #ARG! #NAZWA? #LICZBA! #DZIEL/0! #SAKNAS! #REFERENS! #VÄRDEFEL! #NAMN? #DIVISION/0! #Н/Д \
    #ССЫЛКА! #ЗНАЧ! #ИМЯ? #ЧИСЛО! #ДЕЛ/0! #ПУСТО!";

/// What LibreOffice puts before the number of any other failure.
const NUMBERED_FAILURES: [&str; 7] = ["Err", "Fehler", "Erro", "Fout", "Błąd", "Fel", "Ошибка"];

pub(crate) fn is_failure(text: &str) -> bool {
    match text.as_bytes() {
        [b'#', ..] => text.len() <= 20 && FAILURES.split(' ').any(|failure| failure == text),
        [word @ .., b':', b'5', b'0'..=b'9', b'0'..=b'9'] => {
            NUMBERED_FAILURES.iter().any(|known| known.as_bytes() == word.trim_ascii_end())
        }
        _ => false,
    }
}

/// Whether it has the form of a failure, which it may be in another language.
pub(crate) fn looks_like_failure(text: &str) -> bool {
    let Some(word) = text.strip_prefix('#').and_then(|it| it.strip_suffix(['!', '?'])) else {
        return false;
    };
    word.chars().count() > 2 && word.chars().all(|c| c.is_uppercase() || "¡¿/_0".contains(c))
}

/// Whether it is a long number as a spreadsheet shortens it: `1E+15`, `1,23457E+11`.
pub(crate) fn is_shortened(text: &str) -> bool {
    text.split_once("E+").is_some_and(|(head, exponent)| {
        let (first, rest) = head.split_once(['.', ',']).unwrap_or((head, "0"));
        first.trim_start_matches('-').len() == 1
            && is_digits(rest)
            && exponent.len() > 1
            && is_digits(exponent)
    })
}

/// Whether it is a date as a spreadsheet writes one: `1-Mar`, `Sep-02`, `3/1/2024`, `01.03.2024`.
pub(crate) fn is_date(text: &str) -> bool {
    const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mrz Mai Okt Dez";
    let is_month = |word: &str| word.len() == 3 && MONTHS.split(' ').any(|month| month == word);
    let is_day = |word: &str| is_digits(word) && word.len() <= 2;
    let is_year = |word: &str| {
        is_digits(word) && word.len() == 4 && (word.starts_with("19") || word.starts_with("20"))
    };
    if text.len() > 19
        || !text.ends_with(|c: char| c.is_ascii_digit())
            && !text.starts_with(|c: char| c.is_ascii_digit())
    {
        return false;
    }
    let day = text.strip_suffix(" 00:00:00").unwrap_or(text).replace(". ", ".");
    match day.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [a, b] => is_day(a) && is_month(b) || is_month(a) && is_day(b),
        [a, b, c] if is_month(b) => is_day(a) && is_digits(c),
        [a, b, c] if day.len() < text.len() && is_year(a) => is_day(b) && is_day(c),
        [a, b, c] => is_day(a) && is_day(b) && is_year(c),
        _ => false,
    }
}
