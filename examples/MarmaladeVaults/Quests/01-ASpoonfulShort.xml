<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE quest PUBLIC "-//org.lightless//HeroScribe Quest 1.4//EN" "http://lightless.org/files/xml/quest-1.4.dtd">
<quest name="A Spoonful Short" region="Europe" version="1.0" width="1" height="1">
  <board>
    <dark left="11" top="1" width="16" height="19"/>
    <dark left="1" top="11" width="10" height="9"/>
    <object id="Stairs" left="2" top="2" rotation="downward" zorder="-5"/>
    <object id="Door" left="5" top="3" rotation="rightward"/>
    <object id="Door" left="7" top="4" rotation="downward"/>
    <object id="Door" left="5" top="7" rotation="rightward"/>
    <object id="Table" left="7" top="2" rotation="downward" zorder="-5"/>
    <object id="CellarWasp" left="6" top="2" rotation="downward"/>
    <object id="CellarWasp" left="8" top="6" rotation="downward"/>
    <object id="StickyFloor" left="7" top="6" rotation="downward" zorder="-5"/>
    <object id="LetterA" left="9" top="8" rotation="downward"/>
    <object id="Cupboard" left="2" top="9" rotation="downward" zorder="-5"/>
    <object id="Goblin" left="3" top="7" rotation="downward"/>
    <object id="LetterB" left="2" top="5" rotation="downward"/>
  </board>

  <speech>The Duchess has counted her jars, and then counted them again. Go down to the cellar and find out who is eating the rest.</speech>
  <note>Every door is sticky, and opens with a loud smack.</note>
  <note>A: Small orange footprints lead west.</note>
  <note>B: Nibbs the Spoon Thief sleeps on a heap of lids. The key to the deep vault is in his hat.</note>
  <note>Wandering Monster in this quest: CellarWasp</note>
</quest>
