<?xml version="1.0" encoding="UTF-8"?>
<!-- A quest or an icon list that held these stats would need HeroScribe 2. -->
<questbook>
  <monsterstat name="Cellar Wasp" heroscribe_symbol_id="CellarWasp"
               attack="2" defend="1" move="12" mind="0"
               at_options="diagonal, gang" at_dmg_type="poison" tags="Beast"/>

  <monsterstat name="Nibbs the Spoon Thief" heroscribe_symbol_id="Goblin"
               attack="WG" defend="2" move="10" body="2" mind="3"
               at_options="steal" de_reroll="reroll a die" tags="Green, Special"
               specialrule="Nibbs gives up at once if he is offered toast."/>

  <monsterstat name="Old Thick-Cut" heroscribe_symbol_id="JarGolem"
               attack="WWOO" defend="4" move="4" body="6" mind="1"
               at_number="2" at_options="spells" list_of_spells="rolling_boil, set_firm"
               de_symbol="white shield" de_options="guardian, immune:all, except:fire, magic"
               tags="Golem, Boss" image="OldThickCut" card_style="EU;rules;die_symbols"
               specialrule="A weapon that was warmed at the fireplace deals fire damage."/>
</questbook>
