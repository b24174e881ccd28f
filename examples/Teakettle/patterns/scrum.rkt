#lang frosthaven-manager/aoe
; Two otters, and whoever is caught between them.
 o
m x
