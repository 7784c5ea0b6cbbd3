import os
import subprocess
import sys

from tests.worker.support import sentence


def test_nothing_compiles_after_it(es_ake, tmp_path):
    assert es_ake("compile").status == 0
    texts = [*map(sentence, range(200)), "Die Wärmepumpe heizt das alte Haus.", "農家は太陽光発電を使う。"]
    (tmp_path / "texts.csv").write_text("text,tags\n" + "".join(f'"{text}",{text.split()[-1]}\n' for text in texts))
    for arguments in ("learn texts.csv --tags tags --output p", "extract texts.csv --profile p --explain"):
        command = [sys.executable, "-m", "es_ake", *arguments.split(), "--field", "text"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (done.returncode, "Compiling" in done.stderr) == (0, False), done.stderr
