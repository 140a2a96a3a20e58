<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tailor">
  <schema id="io.github.tailor.Tailor" path="/io/github/tailor/Tailor/">
    <key name="window-width" type="i">
      <default>1280</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>800</default>
      <summary>Height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the settings are shown beside the results</summary>
    </key>
  </schema>
</schemalist>
