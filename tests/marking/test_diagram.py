"""A written answer that is marked beside a diagram of the student's classes."""

import json

from cardlab.commands.grade import grade_lab
from cardlab.course import Course
from courses import LAB, RIGHT, SOLVED, edit, hand_in, make_tiny
from marked import Marker


def test_the_same_words_on_other_code_are_marked_apart_each_with_its_diagram(tmp_path):
    make_tiny(tmp_path)
    path = tmp_path / "source" / LAB / "1_convert.ipynb"
    edit(path, lambda cells: cells[-1]["metadata"].update(tags=["class-diagram"]))
    for student in ("Scale", "Probe"):
        hand_in(tmp_path, student, SOLVED | {"fahrenheit": f"class {student}: pass\n{RIGHT}"})
    grade_lab(Course.find(tmp_path), LAB, jobs=1)
    marker = Marker(tmp_path)
    view = marker.look("Scale", "why")
    assert view["question"]["hasDiagram"] and len(view["answer"]["seen"]) == 1
    drawn = json.dumps(marker("diagram", student="Scale"))
    assert "Scale: empty. functions: fahrenheit(), warmest()." in drawn and "Probe" not in drawn
