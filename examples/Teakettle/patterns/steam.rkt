#lang frosthaven-manager/aoe
; A cone of steam from the spout.
  x
 x x
m x x
