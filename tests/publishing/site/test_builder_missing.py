"""`cardlab site` without the site's extra packages."""

from cardlab.publishing.site import lite


def test_the_error_helps_those_who_installed_a_wheel_too(tiny, cardlab, monkeypatch):
    monkeypatch.setattr(lite, "find_spec", lambda name: None)
    result = cardlab("site", "-o", "site")
    assert result.exit_code == 1 and not (tiny / "site").exists()
    assert "PATH[site]" in result.output and "wheel" in result.output
