import os
import subprocess
import sys

import pytest

KERNEL = "from es_ake.numeric.jit import kernel\n{}\n\n@kernel\ndef size():\n    return {}\n"
PROGRAM = "from toy.loop import size; print(size(), sum(size.stats.cache_hits.values()))"


@pytest.mark.parametrize("use", [("from toy.size import SIZE", "SIZE"), ("from toy import size as s", "s.SIZE")])
def test_a_cached_kernel_is_compiled_again_when_a_constant_in_another_file_changes(tmp_path, use):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/loop.py").write_text(KERNEL.format(*use))

    def run(size):
        (tmp_path / "toy/size.py").write_text(f"SIZE = {size}\n")
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", PROGRAM], env=environment, text=True).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_kernels_are_read_from_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/loop.py").write_text(KERNEL.format("", 7))
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    # Permissions do not stop root, so the program is given a file system that refuses every new file.
    read_only = "import tempfile, unittest.mock as m; tempfile.TemporaryFile = m.Mock(side_effect=PermissionError); "

    def run(program):
        return subprocess.run([sys.executable, "-B", "-c", program], env=environment, text=True, capture_output=True)

    assert "cannot be kept" in run(read_only + PROGRAM).stderr
    assert [run(PROGRAM).stdout.split(), run(read_only + PROGRAM).stdout.split()] == [["7", "0"], ["7", "1"]]
