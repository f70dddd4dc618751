<?xml version="1.0" encoding="UTF-8"?>
{% import "parts.html" as parts %}
{% macro material(html) -%}
<material><mattext texttype="text/html">{{ html | forceescape }}</mattext></material>
{%- endmacro %}
{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ quiz.name }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for pool in pools %}
<section ident="{{ ident }}_{{ pool.skill.id }}" title="{{ pool.skill.title | replace('`', '') }}">
  <selection_ordering>
    <selection>
      <selection_number>1</selection_number>
      <selection_extension><points_per_item>1</points_per_item></selection_extension>
    </selection>
  </selection_ordering>
  {% for q in pool.questions %}
  {% set options = q | choices %}
  {# Canvas may show students the title, and they can read the ids: neither tells the key. #}
  <item ident="{{ ident }}_{{ pool.skill.id }}_{{ loop.index }}" title="Question">
    <itemmetadata>
      <qtimetadata>
        {{ field("question_type", "multiple_choice_question") }}
        {{ field("points_possible", 1) }}
      </qtimetadata>
    </itemmetadata>
    <presentation>
      {{ material(parts.question(q)) }}
      <response_lid ident="response1" rcardinality="Single">
        <render_choice>
          {% for c in options %}
          <response_label ident="{{ loop.index }}">{{ material(parts.choice(c, "%24IMS-CC-FILEBASE%24/pictures")) }}</response_label>
          {% endfor %}
        </render_choice>
      </response_lid>
    </presentation>
    <resprocessing>
      <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
      <respcondition continue="Yes">
        <conditionvar><other/></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
      </respcondition>
      {% for c in options %}
      <respcondition continue="Yes">
        <conditionvar><varequal respident="response1">{{ loop.index }}</varequal></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="{{ loop.index }}_fb"/>
      </respcondition>
      {% endfor %}
      {# Last, since Canvas takes a choice's score from the last condition that names it. #}
      {% for c in options %}
      {% if c.right %}
      <respcondition continue="No">
        <conditionvar><varequal respident="response1">{{ loop.index }}</varequal></conditionvar>
        <setvar action="Set" varname="SCORE">100</setvar>
      </respcondition>
      {% endif %}
      {% endfor %}
    </resprocessing>
    <itemfeedback ident="general_fb"><flow_mat>{{ material(parts.words(q.why)) }}</flow_mat></itemfeedback>
    {% for c in options %}
    <itemfeedback ident="{{ loop.index }}_fb"><flow_mat>{{ material(parts.feedback(c)) }}</flow_mat></itemfeedback>
    {% endfor %}
  </item>
  {% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
