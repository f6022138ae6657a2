"""Which files are listed by name only."""

import re


def is_secret_file(path: str) -> bool:
    """Whether a repository-relative, `/`-separated path names a file whose contents must not be read."""
    path = re.sub(r"(?:\.(?:bak|backup|old|orig)|~)$", "", path.lower())
    name = path.rpartition("/")[2]
    if re.search(r"[._-](?:example|sample|template|tmpl|dist|pub)(?:\.[a-z]+)?$", name):
        return False
    return bool(re.fullmatch(_SECRET_NAME, name) or re.search(_SECRET_PATH, path))


_SECRET_NAME = r"""(?sx)
    \.env(?:[._-].*)? | \.envrc(?:\..*)? | \.flaskenv | \.dev\.vars | [._]netrc | \.my\.cnf
  | \.(?:npmrc|pypirc|pgpass|git-credentials|htpasswd|htdigest|dockercfg|s3cfg|boto|authinfo)
  | \.vault[_-](?:token|pass|password)(?:\.txt)? | htpasswd | pgpass\.conf | \.?kubeconfig(?:\.ya?ml)?
  | id_(?:rsa|dsa|ecdsa|ed25519)[^.]* | ssh_host_\w+_key | secring\.gpg
  | .*\.(?:env|pem|key|p8|p12|pfx|pkcs12|jks|keystore|kdbx?|ppk|keytab|ovpn|kubeconfig|secrets?)
  | .*\.(?:tfvars|tfstate)(?:\.json)? | \.?(?:credentials|secrets?) | token\.json
  | (?:.*[._-])?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv)
  | .*(?:service[_-]?account|client_secret|firebase-adminsdk).*\.json
"""
_SECRET_PATH = r"""(?x)(?:^|/)(?:
    \.kube/config | \.docker/config\.json | gh/hosts\.yml | \.gnupg/.+ | \.ssh/(?!config$|known_hosts$).+
)$"""
