"""Fetching servers and plugins from their makers: OpenSearch and Java from conda-forge, the rest through Maven."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

NO_SERVER = 3
_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
AS_ROOT = os.geteuid() == 0
# The servers will not run as root, and the user that they run as instead may be unable to enter the checkout.
BASE = Path("/var/cache/es-ake") if AS_ROOT else Path(__file__).resolve().parents[2] / ".local"


def give_up(message):
    print(message, file=sys.stderr)
    sys.exit(NO_SERVER)


def from_conda(name, packages, proof):
    """A prefix with some packages in it, of which `proof` is a file."""
    prefix = BASE / name
    if not (prefix / proof).exists():
        conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
        print(f"Installing {', '.join(packages)} from conda-forge into {prefix}", file=sys.stderr)
        command = [conda, "create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", *packages]
        if not conda or subprocess.run(command, stdout=sys.stderr).returncode:
            give_up("That could not be had. Start a Docker engine, or install micromamba, mamba or conda.")
    return prefix


def from_maven(group, artifact, version):
    """A folder that holds an unpacked zip."""
    folder = BASE / f"{artifact}-{version}"
    if folder.exists():
        return folder
    maven = [shutil.which("mvn")]
    if not maven[0]:
        prefix = from_conda("maven", ["maven", "openjdk=21"], "bin/mvn")
        maven = ["env", f"JAVA_HOME={prefix / 'lib/jvm'}", prefix / "bin/mvn"]
    print(f"Fetching {artifact} {version} into {folder}", file=sys.stderr)
    BASE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BASE) as scratch:
        options = [f"-Dartifact={group}:{artifact}:{version}:zip", f"-DoutputDirectory={scratch}"]
        if subprocess.run([*maven, "-q", "-B", _COPY, *options], cwd=scratch, stdout=sys.stderr).returncode:
            give_up(f"{artifact} {version} could not be had.")
        with zipfile.ZipFile(next(Path(scratch).glob("*.zip"))) as archive:
            archive.extractall(Path(scratch, "unpacked"))
        Path(scratch, "unpacked").rename(folder)
    return folder


def opensearch(version, prefix=None):
    """The server's folder, and that of its Java."""
    # OpenSearch 2 needs the security manager, which later Javas dropped.
    packages = [f"opensearch={version}", *(["openjdk=21"] if version.startswith("2.") else [])]
    prefix = Path(prefix).resolve() if prefix else from_conda(f"opensearch-{version}", packages, "libexec/opensearch")
    return prefix / "libexec/opensearch", prefix / "lib/jvm"


def elasticsearch(version):
    """The same for Elastic's minimal distribution, which has security and no other optional module."""
    folder = from_maven("org.elasticsearch.distribution.integ-test-zip", "elasticsearch", version)
    return next(folder.iterdir()), from_conda("java-21", ["openjdk=21"], "lib/jvm/bin/java") / "lib/jvm"


def opensearch_plugin(name, version):
    return from_maven("org.opensearch.plugin", f"opensearch-{name}", f"{version}.0")
