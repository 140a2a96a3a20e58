<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>page/index.html</file>
    <file>page/page.css</file>
    <file>page/page.js</file>
    <file>page/texts.js</file>
  </gresource>
</gresources>
