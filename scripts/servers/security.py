"""Security for a throwaway node: certificates made on the spot, and one user, `admin`."""

import json
import shutil
import subprocess

USER = "admin"
_CONFIG = """[req]
distinguished_name = name
[name]
[authority]
basicConstraints = critical, CA:true
[node]
subjectAltName = IP:127.0.0.1
extendedKeyUsage = serverAuth, clientAuth
authorityKeyIdentifier = keyid
"""


def make_certificates(config):
    """Like the authorities that Elasticsearch made until 2025, ours has no key usage."""
    (config / "openssl.cnf").write_text(_CONFIG)
    new_key = "req -config openssl.cnf -newkey rsa:2048 -nodes"
    for command in (
        f"{new_key} -x509 -extensions authority -subj /CN=authority -days 30 -keyout ca.key -out ca.pem",
        f"{new_key} -subj /CN=node -keyout node.key -out node.csr",
        "x509 -req -in node.csr -CA ca.pem -CAkey ca.key -set_serial 2 -days 30 -extfile openssl.cnf -extensions node"
        " -out node.pem",
    ):
        subprocess.run(["openssl", *command.split()], cwd=config, check=True, capture_output=True)


def secure_elasticsearch(home, environment, password, tls):
    """Add the user, and give the settings."""
    command = [home / "bin/elasticsearch-users", "useradd", USER, "-p", password, "-r", "superuser"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    files = {"enabled": "true", "key": "node.key", "certificate": "node.pem"} if tls else {}
    # Field-level and document-level security are not in the basic licence.
    settings = {"xpack.security.enabled": "true", "xpack.license.self_generated.type": "trial"}
    # This distribution can keep users and roles only in files, so it should notice a new one quickly.
    settings["resource.reload.interval.high"] = "100ms"
    return settings | {f"xpack.security.http.ssl.{name}": value for name, value in files.items()}


def secure_opensearch(home, environment, password, tls):
    plugin, config = home / "plugins/opensearch-security", home / "config/opensearch-security"
    shutil.copytree(plugin / "config", config)
    hashing = subprocess.run(
        ["bash", plugin / "tools/hash.sh", "-p", password], env=environment, check=True, capture_output=True, text=True
    )
    user = {"hash": hashing.stdout.split()[-1], "backend_roles": ["admin"]}
    users = {"_meta": {"type": "internalusers", "config_version": 2}, USER: user}
    (config / "internal_users.yml").write_text(json.dumps(users))
    settings = {
        "allow_default_init_securityindex": "true",
        "restapi.roles_enabled": "all_access",
        "ssl.http.enabled": str(tls).lower(),
    }
    files = {"pemkey": "node.key", "pemcert": "node.pem", "pemtrustedcas": "ca.pem"}
    settings |= {f"ssl.{side}.{kind}_filepath": name for side in ("http", "transport") for kind, name in files.items()}
    return {f"plugins.security.{name}": value for name, value in settings.items()}
