"""Unpacking tars, and turning bytes into text. Zips are in grading/test_hand_ins.py."""

import io
import tarfile

import pytest

from cardlab.archives import MB, Budget, Refused, Unreadable, is_archive, unpack
from cardlab.settings import Limits, read_settings
from cardlab.text import decode

LIMITS = Limits(hand_in_file_mb=1, hand_in_total_mb=2, hand_in_entries=5)


def tar(files, mode="w:gz"):
    """A value that is text makes a link."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname, data = tarfile.SYMTYPE, data, b""
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return packed.getvalue()


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_tar_is_unpacked(mode):
    data = tar({"./lab/Übung.ipynb": b"A", "lab/._x": b"", "venv/python": "/bin/python"}, mode)
    assert dict(unpack(data, Budget(LIMITS), "x/")) == {"x/lab/Übung.ipynb": b"A"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": bytes(MB + 1)}, "1 MB for one file"),
        ({"venv/a": bytes(3 * MB)}, "limit of 2 MB"),
        (dict.fromkeys("abcdef", b""), "5 entries"),
        ({"../a": b""}, "points outside"),
        ({"a": "b"}, "is a link"),
    ],
)
def test_a_tar_has_the_limits_of_a_zip(files, cause):
    with pytest.raises(Refused, match=cause):
        list(unpack(tar(files), Budget(LIMITS)))


@pytest.mark.parametrize(("mode", "length"), [("w", 600), ("w:gz", 40)])
def test_a_tar_that_is_cut_short_is_unreadable(mode, length):
    with pytest.raises(Unreadable, match="damaged tar"):
        list(unpack(tar({"a": bytes(2000)}, mode)[:length], Budget(LIMITS)))


def test_archives_are_known_by_name():
    names = ["a.ZIP", "a.tar", "a.tgz", "a.tar.gz", "a.tar-1.gz", "a.csv.gz", "a.docx", "a.ipynb"]
    assert [name for name in names if is_archive(name, b"")] == names[:5]


def test_one_bad_byte_spoils_no_other_character():
    assert decode('["♠ é'.encode() + b'\xe9"]') == '["♠ é\ufffd"]'


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
def test_course_toml_as_any_editor_saves_it(tmp_path, encoding):
    path = tmp_path / "course.toml"
    path.write_bytes('[labs.a.extensions]\r\n"zoë’s" = 2027-03-09\r\n'.encode(encoding))
    assert list(read_settings(path).labs["a"].extensions) == ["zoë’s"]


def test_an_empty_course_toml_is_read_without_a_word(tmp_path, caplog):
    (tmp_path / "course.toml").touch()
    assert (read_settings(tmp_path / "course.toml").time_zone, caplog.text) == ("UTC", "")
