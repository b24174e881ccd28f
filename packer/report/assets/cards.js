// A card has a fixed size, so one with much to say gets smaller type.
"use strict";
for (const card of document.querySelectorAll("article")) {
  for (let points = 8.5; card.scrollHeight > card.clientHeight && points > 3; points -= 0.25) card.style.fontSize = `${points}pt`;
}
