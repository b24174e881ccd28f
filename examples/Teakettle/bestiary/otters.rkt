#lang frosthaven-manager/bestiary

begin-monster "Stoker Otter"
  [0 normal [HP  3] [Move 3] [Attack 1]]
  [1 normal [HP  4] [Move 3] [Attack 1]]
  [2 normal [HP  5] [Move 3] [Attack 2]]
  [3 normal [HP  6] [Move 3] [Attack 2]]
  [4 normal [HP  7] [Move 4] [Attack 3]]
  [5 normal [HP  8] [Move 4] [Attack 3]]
  [6 normal [HP  9] [Move 4] [Attack 4]]
  [7 normal [HP 10] [Move 4] [Attack 4]]
  [0 elite  [HP  5] [Move 3] [Attack 2]]
  [1 elite  [HP  6] [Move 3] [Attack 2]]
  [2 elite  [HP  8] [Move 3] [Attack 3]]
  [3 elite  [HP  9] [Move 3] [Attack 3] [Effects {"Muddle"}]]
  [4 elite  [HP 11] [Move 4] [Attack 4] [Effects {"Muddle"}]]
  [5 elite  [HP 12] [Move 4] [Attack 4] [Effects {"Muddle"}]]
  [6 elite  [HP 14] [Move 4] [Attack 5] [Effects {"Muddle"}]]
  [7 elite  [HP 15] [Move 4] [Attack 5] [Effects {"Muddle"}]]
end-monster

begin-ability-deck "Otter"
  ["Belly Slide" 12 {"Move +2" "Attack -1"}]
  ["Fetch Kindling" 24 shuffle {"Move +1" "Infuse fire"}]
  ["Hold Hands" 31 {"Shield 1" "Heal 1, range 2"}]
  ["Scrum" 44 {"Move +0" "Attack +0, aoe(../patterns/scrum.rkt)"}]
  ["Scrum" 46 {"Move +0" "Attack +0, aoe(../patterns/scrum.rkt)"}]
  ["Favourite Pebble" 58 {"Attack -1, range 4"}]
  ["Wet Shake" 67 {"Push 1" "Infuse ice, air"}]
  ["Tea Break" 90 shuffle {"Heal 3, self"}]
end-ability-deck
