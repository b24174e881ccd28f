<?xml version="1.0" encoding="UTF-8"?>
<quest name="A Spoonful Short" region="Europe" version="2.0" width="1" height="1">
  <board>
    <dark left="11" top="1" width="16" height="19"/>
    <dark left="1" top="11" width="10" height="9"/>
    <object id="Stairs" left="2" top="2" zorder="-5"/>
    <object id="Door" left="5" top="3" rotation="rightward"/>
    <object id="Door" left="7" top="4"/>
    <object id="Door" left="5" top="7" rotation="rightward"/>
    <object id="Table" left="7" top="2" zorder="-5"/>
    <object id="CellarWasp" left="6" top="2"/>
    <object id="CellarWasp" left="8" top="6"/>
    <object id="StickyFloor" left="7" top="6" zorder="-5"/>
    <object id="LetterA" left="9" top="8"/>
    <object id="Cupboard" left="2" top="9" zorder="-5"/>
    <object id="Goblin" left="3" top="7"/>
    <object id="LetterB" left="2" top="5"/>
  </board>

  <subtitle>The Marmalade Vaults, part one</subtitle>
  <title>A Spoonful Short</title>
  <questtext>
    The Duchess has counted her jars, and then counted them again.
    Go down to the cellar and find out who is eating the rest.
  </questtext>
  <notes>
    Every door is sticky, and opens with a loud smack.
    <mark id="A">Small orange footprints lead west.</mark>
    <mark id="B">Nibbs sleeps on a heap of lids. The key to the deep vault is in his hat.</mark>
  </notes>

  <monsterstat name="Nibbs the Spoon Thief" heroscribe_symbol_id="Goblin"
               attack="WG" defend="2" move="10" body="2" mind="3"
               at_options="steal" de_reroll="reroll a die" tags="Green, Special"
               specialrule="Nibbs gives up at once if he is offered toast."/>

  <wanderingmonster>
    <monster id="CellarWasp"/>
  </wanderingmonster>
</quest>
