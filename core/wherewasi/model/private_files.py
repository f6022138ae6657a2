"""Files that hold secrets, known by their names. They are listed, and never read."""

import re
from functools import cache

from wherewasi.model.symbols import CODE_SUFFIXES

_COPY_ENDING = r"(?:\.(?:bak|backup|old|orig)|~)$"
_EXAMPLE = r"[._-](?:example|sample|template|tmpl|dist|pub)(?:\.[a-z]+)?$"
_KEY_STORE = r"""
    \.env(?:[._-].*)? | \.envrc(?:\..*)? | \.flaskenv | \.dev\.vars | [._]netrc | \.my(?:login)?\.cnf
  | \.(?:npmrc|pypirc|pgpass|git-credentials|htpasswd|htdigest|dockercfg|s3cfg|boto|authinfo)
  | \.(?:terraformrc|sentryclirc|databrickscfg|msmtprc|fetchmailrc|smbcredentials) | rclone\.conf
  | \.vault[_-](?:token|pass|password)(?:\.txt)? | htpasswd | pgpass\.conf | \.?kubeconfig(?:\.ya?ml)?
  | id_(?:rsa|dsa|ecdsa|ed25519)[^.]* | ssh_host_\w+_key | secring\.gpg
  | .*\.(?:env|pem|key|p8|p12|pfx|pkcs12|jks|keystore|kdbx?|ppk|keytab|ovpn|kubeconfig|secrets?)
  | .*\.(?:tfvars|tfstate)(?:\.json)? | \.?(?:credentials|secrets?) | token\.json
  | (?:.*[._-])?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv)
  | .*(?:service[_-]?account|client_secret|firebase-adminsdk).*\.json
"""
_HISTORY = r"""
    \.[\w.-]*history(?:[._-](?:\d+|local|new))* | \.histfile | \.lesshst | \.viminfo | \.dbshell
  | (?:bash|zsh|fish|sh|shell|psql|mysql|sqlite|python|consolehost)[_.-]history(?:\.txt)?
"""
_BROWSER_SESSION = r"""
    .*\.(?:cookies?|cookiejar|har) | cookies\.(?:sqlite|binarycookies) | \.?storage[_-]?state\.json
"""
_PRIVATE_PATH = r"""(?:^|/)(?:
    \.kube/config | \.docker/config\.json | gh/hosts\.yml | \.ssh/(?!config$|known_hosts$).+
  | (?:\.gnupg|\.password-store|\.auth|\.azure|\.aws/(?:sso|cli)|\.config/gcloud|\.(?:zsh|bash)_sessions)/.+
)$"""
# People's own names for such a file: `token.txt`, `db_password`, `github-recovery-codes.txt`.
_NAMED_FOR_A_SECRET = r"""
    (?:.*[._ -])?
    (?: (?: (?:db|my|root|admin|api|access|auth|gh|github)?(?:passwords?|passwd|passphrase|tokens?)
          | pass | pwd? | pat | jwt | secrets? | credentials? | creds | logins | cookies? | cookie[_-]?jar
          | (?:api|access|secret|private|signing|licen[cs]e|master|deploy|encryption)?[_ -]?keys?
          | (?:recovery|backup|2fa)[_ -]?codes? | mnemonic | (?:seed|recovery)[_ -]?phrase )
        (?:[._ -]?(?:\d+|\(\d+\)|old|new|copy|backup|prod|production|staging|dev|test|local))*
        (?:\.(?:txt|text|secret|b64))?
      | (?:passwords?|creds|logins|cookies?|api[_-]?keys?|access[_-]?tokens?)\.(?:json|ya?ml|toml|ini|xml) )
  | auth\.json | (?:my[_ -]?)?passwords\.md
"""
# Here such a name is a page, a message or a program about secrets, as in `templates/reset_password.txt`.
_ABOUT_SECRETS = r"(?:^|/)(?:docs?|templates?|locales?|i18n|lang|translations|s?bin|scripts?|libexec)/"
_SECRET_FOLDER = r"(?:^|/)\.?(?:secrets?|credentials|creds|passwords)/"
_PROSE_AND_CODE = (".md", ".rst", ".html", ".css", ".tf", ".nix", ".gitignore", *CODE_SUFFIXES)


def is_secret_file(path: str) -> bool:
    """Say whether a repository-relative, `/`-separated path names a file that must not be read."""
    path = _regex(_COPY_ENDING).sub("", path.lower())
    name = path.rpartition("/")[2]
    if _regex(_EXAMPLE).search(name):
        return False
    if _regex(f"{_KEY_STORE}|{_HISTORY}|{_BROWSER_SESSION}").fullmatch(name):
        return True
    if _regex(_PRIVATE_PATH).search(path):
        return True
    if name.endswith(_PROSE_AND_CODE) and not name.endswith("passwords.md"):
        return False
    if _regex(_SECRET_FOLDER).search(path):
        return True
    return bool(_regex(_NAMED_FOR_A_SECRET).fullmatch(name)) and not _regex(_ABOUT_SECRETS).search(path)


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    """Compile on first use, since most commands look at no file."""
    return re.compile(pattern, re.VERBOSE | re.DOTALL | re.ASCII)
