//! The codes and the names of languages.

use modpacker_format::internal::normal_language;

/// The language whose texts are the source's own, made longer and accented.
pub const PSEUDO: &str = "pseudo";

/// The usual spelling of a code such as `de`, `pt_BR` or `zh-Hans`. `None` if it is no such code.
pub fn language_code(written: &str) -> Option<String> {
    let mut parts = written.split(['-', '_', '@']);
    let is_language = |part: &str| {
        (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let is_variant = |part: &str| {
        (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };

    let is_code = parts.next().is_some_and(is_language) && parts.take(5).all(is_variant);
    if is_code && written.len() <= 35 || written.eq_ignore_ascii_case(PSEUDO) {
        Some(normal_language(written))
    } else {
        None
    }
}

/// The same where any short word may stand, so that only a real language will do.
pub fn known_language_code(written: &str) -> Option<String> {
    /// ISO 639-1, and some languages that have only a longer code.
    const KNOWN: &str = "\
        aa ab af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cv cy da de \
        dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi hr ht hu hy ia \
        id ie ig io is it iu ja jv ka kg ki kk kl km kn ko ks ku kv kw ky la lb lg li ln lo lt lv \
        mg mi mk ml mn mr ms mt my nb ne nl nn no nv ny oc om or os pa pl ps pt qu rm rn ro ru rw \
        sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt \
        ug uk ur uz ve vi wa wo xh yi yo zh zu ast ceb ckb fil fur gsw haw kab nds szl tok yue";

    let code = language_code(written)?;
    let language = code.split('-').next()?;
    if KNOWN.split(' ').any(|known| known == language) { Some(code) } else { None }
}

/// "German (de)", or just the code of a language that games are seldom translated into.
pub fn language_name(code: &str) -> String {
    const NAMES: &str = "\
        ar Arabic bg Bulgarian ca Catalan cs Czech da Danish de German el Greek en English \
        eo Esperanto es Spanish et Estonian eu Basque fa Persian fi Finnish fr French he Hebrew \
        hi Hindi hr Croatian hu Hungarian id Indonesian it Italian ja Japanese ko Korean \
        lt Lithuanian lv Latvian ms Malay nb Norwegian nl Dutch no Norwegian pl Polish \
        pt Portuguese ro Romanian ru Russian sk Slovak sl Slovenian sr Serbian sv Swedish th Thai \
        tr Turkish uk Ukrainian vi Vietnamese zh Chinese";

    let words = Vec::from_iter(NAMES.split(' '));
    match words.chunks(2).find(|pair| code.split('-').next() == Some(pair[0])) {
        Some(pair) => format!("{} ({code})", pair[1]),
        None => code.into(),
    }
}
