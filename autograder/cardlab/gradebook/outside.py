"""Puts the marks that Formgrader or another program changes into the history, by triggers.

A trigger names no other table of nbgrader's, so that nbgrader can still migrate them. It notes
the row's id in place of the student, and we look up whose it is when we next open the gradebook.
"""

import sqlite3

_TRIGGER = """
CREATE TRIGGER IF NOT EXISTS cardlab_{column} AFTER UPDATE OF {column} ON {table}
WHEN coalesce(old.{column}, {none}) IS NOT coalesce(new.{column}, {none}) BEGIN
    INSERT INTO cardlab_change (at, who, kind, student, before, after) VALUES (
        strftime('%Y-%m-%dT%H:%M:%S+00:00'), 'Formgrader or another program', '{kind}', new.id,
        {before}, {after});
END;"""
_SCORE = "json_object('score', {0}.manual_score, 'automatic', {0}.auto_score)"
TRIGGERS = "".join(
    _TRIGGER.format(
        kind=kind,
        table=table,
        column=column,
        none=none,
        before=value.format("old"),
        after=value.format("new"),
    )
    for kind, table, column, none, value in (
        ("score", "grade", "manual_score", "NULL", _SCORE),
        ("extra credit", "grade", "extra_credit", "0", "json_quote({0}.extra_credit)"),
        ("comment", "comment", "manual_comment", "''", "json_quote({0}.manual_comment)"),
    )
)
# On our own connections, Batch writes the history.
TRIGGERS += """
CREATE TEMP TRIGGER cardlab_ours BEFORE INSERT ON main.cardlab_change
WHEN new.batch IS NULL BEGIN SELECT RAISE(IGNORE); END;"""

_PLACE = """
UPDATE cardlab_change SET (lab, student, question) = (
    SELECT a.name, s.student_id, CASE WHEN EXISTS (
            SELECT 1 FROM notebook other JOIN base_cell twin ON twin.notebook_id = other.id
            WHERE other.assignment_id = a.id AND other.id != m.id AND twin.name = c.name
                AND twin.type != 'SolutionCell')
        THEN m.name || '/' || c.name ELSE c.name END
    FROM (SELECT notebook_id, cell_id FROM grade WHERE id = cardlab_change.student
        UNION ALL SELECT notebook_id, cell_id FROM comment WHERE id = cardlab_change.student) r
    JOIN base_cell c ON c.id = r.cell_id JOIN notebook m ON m.id = c.notebook_id
    JOIN assignment a ON a.id = m.assignment_id JOIN submitted_notebook n ON n.id = r.notebook_id
    JOIN submitted_assignment s ON s.id = n.assignment_id)
WHERE lab IS NULL"""


def place_changes(db: sqlite3.Connection) -> None:
    """Give new entries their lab, student and question, or drop them if their mark is gone."""
    if db.execute("SELECT 1 FROM cardlab_change WHERE lab IS NULL").fetchone():
        db.execute(_PLACE)
        db.execute("DELETE FROM cardlab_change WHERE lab IS NULL")
