<?xml version="1.0" encoding="UTF-8"?>
<quest name="The Great Preserve" region="Europe" version="2.0" width="1" height="1">
  <board>
    <dark left="18" top="1" width="9" height="19"/>
    <dark left="1" top="14" width="17" height="6"/>
    <object id="Stairs" left="6" top="5" zorder="-5"/>
    <object id="Door" left="9" top="8" rotation="rightward"/>
    <object id="Door" left="10" top="10" rotation="rightward"/>
    <object id="StickyFloor" left="10" top="9" zorder="-5"/>
    <object id="StickyFloor" left="12" top="10" zorder="-5"/>
    <object id="CellarWasp" left="12" top="8"/>
    <object id="CellarWasp" left="12" top="12"/>
    <object id="JarGolem" left="14" top="10"/>
    <object id="Fireplace" left="13" top="8" zorder="-5"/>
    <object id="TreasureChest" left="16" top="10" zorder="-5"/>
    <object id="LetterA" left="16" top="12"/>
  </board>

  <subtitle>The Marmalade Vaults, part two</subtitle>
  <title>The Great Preserve</title>
  <questtext>
    Nibbs swears that he took only nine jars. The other four hundred, he says, got up and walked.
  </questtext>
  <notes>
    <mark id="A">The chest holds 80 gold coins and a very long spoon.</mark>
  </notes>

  <monsterstat name="Old Thick-Cut" heroscribe_symbol_id="JarGolem"
               attack="WWOO" defend="4" move="4" body="6" mind="1"
               at_number="2" at_options="spells" list_of_spells="rolling_boil, set_firm"
               de_symbol="white shield" de_options="guardian, immune:all, except:fire, magic"
               tags="Golem, Boss" image="OldThickCut" card_style="EU;rules;die_symbols"
               specialrule="A weapon that was warmed at the fireplace deals fire damage."/>

  <wanderingmonster>
    <monster id="CellarWasp"/>
  </wanderingmonster>
</quest>
