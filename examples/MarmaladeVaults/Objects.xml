<?xml version="1.0" encoding="UTF-8"?>
<objectList version="1.0"
            rasterPrefix="Icons/Raster/" rasterSuffix=".png"
            samplePrefix="Icons/Sample/" sampleSuffix=".png"
            vectorPrefix="Icons/Vector/" vectorSuffix=".eps.gz">

  <kind id="vaults" name="The Marmalade Vaults"/>

  <object id="JarGolem" name="Jar Golem" kind="vaults" width="1" height="1">
    <icon region="Europe" path="Vaults/JarGolem" original="false"/>
    <icon region="USA" path="Vaults/JarGolem" original="false"/>
  </object>

  <object id="CellarWasp" name="Cellar Wasp" kind="vaults" width="1" height="1">
    <icon region="Europe" path="Vaults/CellarWasp" original="false"/>
    <icon region="USA" path="Vaults/CellarWasp" original="false"/>
  </object>

  <object id="StickyFloor" name="Sticky Floor" kind="vaults" width="1" height="1" zorder="-5" trap="true">
    <icon region="Europe" path="Vaults/StickyFloor" original="false"/>
    <icon region="USA" path="Vaults/StickyFloor" original="false"/>
    <note>A hero who steps here stops, and leaves a boot behind.</note>
  </object>
</objectList>
