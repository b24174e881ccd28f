// The exact odds that one HeroQuest card wounds another with one attack.
"use strict";
/* global address, fold, make, pageData, rank */
{
  /** @typedef {Record<string, number>} Dice By colour. */
  /** @typedef {{attack_dice?: Dice, defend_dice?: Dice, at_symbol: string, de_symbol: string} & Record<"at_reroll" | "de_reroll" | "at_dmg_type" | "de_options" | "immune" | "except", string[]>} Stats */
  /** @typedef {{id: string, name: string, href: string, words: string, fields: Stats}} Card */
  /** @type {Card[]} */
  const cards = pageData();
  const SYMBOLS = ["skull", "shield", "walrus"];
  /** How many of a die's six faces show each symbol, as far as that is published. @type {Record<string, string>} */
  const PUBLISHED = { "white.skull": "3", "white.shield": "2", "white.walrus": "1", "black.skull": "4" };
  const [MAX_CARDS, MAX_DICE] = [30, 60];

  /**
   * The chance of each number of `symbol`s. `undefined` if the faces of a die are not known.
   * @param {Dice | undefined} dice @param {string} symbol
   */
  const chances = (dice, symbol) => {
    if (!dice) return undefined;
    let all = [1];
    for (const [colour, count] of Object.entries(dice).filter(([, count]) => count > 0)) {
      const faces = parseInt(address.state.get(`${colour}.${symbol}`) ?? PUBLISHED[`${colour}.${symbol}`]);
      if (!(faces >= 0 && faces <= 6) || count > MAX_DICE) return undefined;
      for (let die = 0; die < count; die += 1) all = [...all, 0].map((chance, hits) => (chance * (6 - faces) + (all[hits - 1] ?? 0) * faces) / 6);
    }
    return all;
  };

  /** The chance of a wound, and the wounds to expect. @param {Stats} attacker @param {Stats} defender */
  const odds = (attacker, defender) => {
    const types = attacker.at_dmg_type;
    const isImmune = defender.immune.some((type) => type === "all" || types.includes(type));
    if (isImmune && !defender.except.some((type) => types.includes(type))) return { chance: 0, wounds: 0 };
    const [hits, blocks] = [chances(attacker.attack_dice, attacker.at_symbol), chances(defender.defend_dice, defender.de_symbol)];
    if (!hits || !blocks) return undefined;
    const stopsAll = defender.de_options.includes("master") ? 1 : defender.de_options.includes("guardian") ? 2 : Infinity;
    const result = { chance: 0, wounds: 0 };
    hits.forEach((ofHits, hit) =>
      blocks.slice(0, Math.min(hit, stopsAll)).forEach((ofBlocks, blocked) => {
        result.chance += ofHits * ofBlocks;
        result.wounds += ofHits * ofBlocks * (hit - blocked);
      }),
    );
    return result;
  };

  /** @param {Card} attacker @param {Card} defender */
  const cell = (attacker, defender) => {
    const result = odds(attacker.fields, defender.fields);
    if (!result) return make("td", { class: "soft" }, ["faces unknown"]);
    const star = attacker.fields.at_reroll.length + defender.fields.de_reroll.length ? "*" : "";
    const shown = make("td", {}, [`${(100 * result.chance).toFixed(1)}%${star} `, make("small", {}, [result.wounds.toFixed(2)])]);
    shown.style.setProperty("--share", `${Math.round(40 * result.chance)}%`);
    return shown;
  };

  const colours = new Set(cards.flatMap(({ fields }) => Object.keys({ ...fields.attack_dice, ...fields.defend_dice })));
  for (const colour of colours) {
    const inputs = SYMBOLS.map((symbol) => {
      const key = `${colour}.${symbol}`;
      return make("td", {}, [make("input", { type: "number", min: 0, max: 6, "data-key": key, "data-usual": PUBLISHED[key], "aria-label": `${colour} ${symbol}` })]);
    });
    document.querySelector(".faces")?.append(make("tr", {}, [make("th", { scope: "row" }, [colour]), ...inputs]));
  }

  address.follow(() => {
    /** @param {string} key */
    const found = (key) => {
      const wanted = address.query(key);
      return cards.filter((card) => rank(wanted, fold(card.name), fold(card.id), () => fold(card.words)) >= 0);
    };
    const [attackers, defenders] = [found("attackers"), found("defenders")];
    const isCut = Math.max(attackers.length, defenders.length) > MAX_CARDS;
    document.querySelector("output")?.replaceChildren(isCut ? `Only the first ${MAX_CARDS} are shown.` : "");
    /** @param {Card} card @param {string} scope */
    const heading = (card, scope) => make("th", { scope }, [make("a", { href: card.href }, [card.name])]);
    const columns = defenders.slice(0, MAX_CARDS);
    document.querySelector(".odds")?.replaceChildren(
      make("tr", {}, [make("td", { class: "soft" }, ["↓ wounds →"]), ...columns.map((card) => heading(card, "col"))]),
      ...attackers.slice(0, MAX_CARDS).map((card) => make("tr", {}, [heading(card, "row"), ...columns.map((other) => cell(card, other))])),
    );
  });
}
