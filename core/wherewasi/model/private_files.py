"""Files that hold secrets, known by their names. They are listed, and never read."""

import re
from functools import cache

from wherewasi.model.symbols import CODE_SUFFIXES

_COPY_ENDING = r"(?:\.(?:bak|backup|old|orig)|~)$"
_EXAMPLE = r"[._-](?:example|sample|template|tmpl|dist|pub)(?:\.[a-z]+)?$ | \.d\.ts$ | ^\.env-\w+\.[jt]s$"
_KEY_STORE = r"""
    \.env(?:[._-].*)? | \.envrc(?:\..*)? | \.flaskenv | \.dev\.vars | [._]netrc | \.my(?:login)?\.cnf
  | \.(?:npmrc|pypirc|pgpass|git-credentials|htpasswd|htdigest|dockercfg|s3cfg|boto|authinfo)
  | \.(?:terraformrc|sentryclirc|databrickscfg|msmtprc|fetchmailrc|smbcredentials) | rclone\.conf
  | \.vault[_-](?:token|pass|password)(?:\.txt)? | htpasswd | pgpass\.conf | \.?kubeconfig(?:\.ya?ml)?
  | id_(?:rsa|dsa|ecdsa|ed25519)[^.]* | ssh_host_\w+_key | secring\.gpg
  | .*\.(?:env|pem|key|p8|p12|pfx|pkcs12|jks|keystore|kdbx?|ppk|keytab|ovpn|kubeconfig|secrets?)
  | .*\.(?:tfvars|tfstate)(?:\.json)? | \.?(?:credentials|secrets?) | token\.json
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
  | (?:nushell|zsh|bash|xonsh|elvish)/history(?:\.\w+)?
)$"""

_SETTINGS_NAMED_FOR_SECRETS = r"""
    (?:.*[._-])?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv)
  | (?:.*[._-])?(?:passwords?|creds|logins|cookies?|api[_-]?keys?|access[_-]?tokens?)\.(?:json|ya?ml|toml|ini)
  | auth\.json
"""
_TRANSLATIONS_AND_JOBS = r"(?:^|/)(?:locales?|i18n|lang|translations|workflows)/"

# People's own names for such a file: `token.txt`, `db_password`, `Passwords - bank.txt`.
_TEXT_NAMED_FOR_A_SECRET = r"""
    (?:.*[._ -])?
    (?: (?:db|my|root|admin|api|access|auth|gh|github)?(?:passwords?|passwd|passphrase|tokens?)
      | (?<!first.)(?<!second.)(?<!last.)pass | pwd? | pat | jwt | secrets? | credentials? | creds | logins
      | cookies? | cookie[_-]?jar
      | (?:api|access|secret|private|signing|licen[cs]e|master|deploy|encryption)?[_ -]?keys?
      | (?:recovery|backup|2fa)[_ -]?codes? | mnemonic | (?:seed|recovery)[_ -]?phrase )
    (?:[._ -]?(?:\d+|\(\d+\)|old|new|copy|backup|prod|production|staging|dev|test|local))*
    (?:\.(?:txt|text|secret|b64))?
  | (?:.*[._ -])?(?:passwords?|token|cookies)[._ -](?!.*(?:note|plan|design|policy|reset|todo|spec)).*\.txt
  | (?:my[_ -]?)?passwords\.(?:md|org) | \w+[_-]password\.md
"""
# Here such a name is a page, a message or a program about secrets, as in `templates/reset_password.txt`.
_ABOUT_SECRETS = r"(?:^|/)(?:docs?|templates?|views|s?bin|scripts?|libexec)/"

_SECRET_FOLDER = r"(?:^|/)\.?(?:secrets?|credentials|creds|passwords)/"
# Such a folder is as often a package of code, so only the kinds of file that hold values count.
_HOLDS_VALUES = r"[^.]+ | .*\.(?:txt|json|ya?ml|toml|ini|cfg|conf|properties|xml|b64|prod|dev|local)"
_PROJECT_FILE = r"""
    \w*file | readme.* | licen[cs]e.* | build | owners | cmakelists\.txt | pom\.xml
  | (?:package|tsconfig.*|composer|project)\.json | (?:cargo|pyproject)\.toml | (?:kustomization|chart)\.ya?ml
"""


def is_secret_file(path: str) -> bool:
    """Say whether a repository-relative, `/`-separated path names a file that must not be read."""
    path = _regex(_COPY_ENDING).sub("", path.lower())
    name = path.rpartition("/")[2]
    if _regex(_EXAMPLE).search(name):
        return False
    # The names that tools give their own secrets count anywhere, even as code, such as `.env.js`.
    if _regex(f"{_KEY_STORE}|{_HISTORY}|{_BROWSER_SESSION}").fullmatch(name):
        return True
    if _regex(_PRIVATE_PATH).search(path):
        return True
    # The remaining rules are guesses from words, so they give way to what is plainly about secrets.
    if name[name.rfind(".") :] in CODE_SUFFIXES or _regex(_TRANSLATIONS_AND_JOBS).search(path):
        return False
    if _regex(_SETTINGS_NAMED_FOR_SECRETS).fullmatch(name):
        return True
    if _is_in_a_secret_folder(path, name):
        return True
    return bool(_regex(_TEXT_NAMED_FOR_A_SECRET).fullmatch(name)) and not _regex(_ABOUT_SECRETS).search(path)


def _is_in_a_secret_folder(path: str, name: str) -> bool:
    if not _regex(_SECRET_FOLDER).search(path):
        return False
    return bool(_regex(_HOLDS_VALUES).fullmatch(name)) and not _regex(_PROJECT_FILE).fullmatch(name)


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    """Compile on first use, since most commands look at no file."""
    return re.compile(pattern, re.VERBOSE | re.DOTALL | re.ASCII)
