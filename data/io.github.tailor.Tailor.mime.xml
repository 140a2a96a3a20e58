<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tailor-project">
    <comment>Tailor project</comment>
    <icon name="io.github.tailor.Tailor"/>
    <glob pattern="*.tailor"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89TAILOR\n"/>
    </magic>
  </mime-type>
</mime-info>
