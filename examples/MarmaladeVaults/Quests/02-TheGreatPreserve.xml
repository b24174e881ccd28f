<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE quest PUBLIC "-//org.lightless//HeroScribe Quest 1.4//EN" "http://lightless.org/files/xml/quest-1.4.dtd">
<quest name="The Great Preserve" region="Europe" version="1.0" width="1" height="1">
  <board>
    <dark left="18" top="1" width="9" height="19"/>
    <dark left="1" top="14" width="17" height="6"/>
    <object id="Stairs" left="6" top="5" rotation="downward" zorder="-5"/>
    <object id="Door" left="9" top="8" rotation="rightward"/>
    <object id="Door" left="10" top="10" rotation="rightward"/>
    <object id="StickyFloor" left="10" top="9" rotation="downward" zorder="-5"/>
    <object id="StickyFloor" left="12" top="10" rotation="downward" zorder="-5"/>
    <object id="CellarWasp" left="12" top="8" rotation="downward"/>
    <object id="CellarWasp" left="12" top="12" rotation="downward"/>
    <object id="JarGolem" left="14" top="10" rotation="downward"/>
    <object id="Fireplace" left="13" top="8" rotation="downward" zorder="-5"/>
    <object id="TreasureChest" left="16" top="10" rotation="downward" zorder="-5"/>
    <object id="LetterA" left="16" top="12" rotation="downward"/>
  </board>

  <speech>Nibbs swears that he took only nine jars. The other four hundred, he says, got up and walked.</speech>
  <note>The golem by the fireplace is Old Thick-Cut.</note>
  <note>A: The chest holds 80 gold coins and a very long spoon.</note>
  <note>Wandering Monster in this quest: CellarWasp</note>
</quest>
