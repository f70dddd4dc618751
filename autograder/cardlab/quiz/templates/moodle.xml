<?xml version="1.0" encoding="UTF-8"?>
{% import "parts.html" as parts %}
<quiz>
{% for pool in pools %}
  <question type="category">
    {# A slash inside a name is written twice. #}
    <category><text>$course$/top/{{ quiz.name }}/{{ pool.skill.title | replace("`", "") | replace("/", "//") }} ({{ pool.skill.id }})</text></category>
  </question>
  {% for q in pool.questions %}
  <question type="multichoice">
    <name><text>{{ pool.skill.id }} {{ "%03d" % loop.index }}</text></name>
    <questiontext format="html"><text><![CDATA[{{ parts.question(q) }}]]></text></questiontext>
    <generalfeedback format="html"><text><![CDATA[{{ parts.words(q.why) }}]]></text></generalfeedback>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>{{ "false" if q.form == "find" else "true" }}</shuffleanswers>
    <answernumbering>none</answernumbering>
    {% for c in q | choices %}
    <answer fraction="{{ 100 if c.right else 0 }}" format="html">
      <text><![CDATA[{{ parts.choice(c, "@@PLUGINFILE@@") }}]]></text>
      {% if c.picture %}
      <file name="{{ c.picture | file_name }}" path="/" encoding="base64">{{ c.picture | base64 }}</file>
      {% endif %}
      <feedback format="html"><text><![CDATA[{{ parts.feedback(c) }}]]></text></feedback>
    </answer>
    {% endfor %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
