<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ ident }}_manifest" xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">
  <metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
  <organizations/>
  <resources>
    <resource identifier="{{ ident }}" type="imsqti_xmlv1p2" href="{{ ident }}.xml"><file href="{{ ident }}.xml"/></resource>
    {% for path in pictures %}
    <resource identifier="{{ ident }}_picture_{{ loop.index }}" type="webcontent" href="{{ path }}"><file href="{{ path }}"/></resource>
    {% endfor %}
  </resources>
</manifest>
