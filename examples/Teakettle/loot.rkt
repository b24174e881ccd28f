#lang frosthaven-manager/loot-cards
extend-standard-deck

; The otters hoard firewood and tea leaves.
(sticker [1 (lumber 2 2 1)]
         [2 snowthistle]
         [1 (money 3)])

(add-special-loot "Dented Lid" "Tea Cosy of Warding")
