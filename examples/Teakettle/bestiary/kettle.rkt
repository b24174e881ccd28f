#lang frosthaven-manager/bestiary

begin-monster "Old Whistler" ("Kettle")
  [0 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [1 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [2 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [3 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [4 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [5 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [6 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [7 normal [HP "C * (L + 7)"] [Move -] [Attack "2 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [0 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [1 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [2 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [3 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [4 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [5 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [6 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
  [7 elite  [HP "C * (L + 9)"] [Move -] [Attack "3 + up(L/2)"] [Immunities {"Wound" "Stun"}]]
end-monster

begin-ability-deck "Kettle"
  ["Simmer" 15 {"Shield 2" "Infuse fire"}]
  ["Rattle the Lid" 28 {"Attack -1, range 3, target 2"}]
  ["Let Off Steam" 40 {"Attack +0, aoe(../patterns/steam.rkt)"}]
  ["Let Off Steam" 52 {"Attack +0, aoe(../patterns/steam.rkt)"}]
  ["Shriek" 61 shuffle {"Muddle all foes, range 3"}]
  ["Boil Over" 73 {"Attack +1, range 2" "Consume fire: Wound"}]
  ["Top Up" 84 {"Consume ice: Heal 4, self"}]
  ["A Watched Pot" 99 shuffle {"Does nothing while in line of sight"}]
end-ability-deck
