; The Teakettle Under the Ice. Comments may stand only here, above the #lang line.
#lang frosthaven-manager/foes

import-monsters "bestiary/otters.rkt"
import-monsters "bestiary/kettle.rkt"

begin-foe "Stoker Otter" ("Otter") (random numbering)
  <[2 normal] [3 normal] [4 elite]>
  <[2 normal] [3 elite]  [4 elite]>
  <[2 absent] [3 normal] [4 normal]>
end-foe

begin-foe "Old Whistler" ("Kettle")
  <[2 normal] [3 normal] [4 normal]>
end-foe
