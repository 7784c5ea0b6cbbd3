from importlib.metadata import version


def test_the_version_is_shown_without_a_command(es_ake):
    assert es_ake("--version") == (0, f"es-ake {version('es-ake')}\n", "")
