import pytest

from wherewasi.model.private_files import is_secret_file

SECRET_FILES = """.env api/.env.local prod.env .ENV .env.bak .envrc id_rsa keys/id_ed25519_work tls.pem a.key
    a.p12 a.pfx a.jks a.keystore a.kdbx a.ppk .netrc .npmrc .pypirc .pgpass .git-credentials .htpasswd
    .aws/credentials credentials.json shop-service-account.json serviceAccountKey.json secrets.yaml
    secrets.prod.json .streamlit/secrets.toml prod.tfvars terraform.tfstate.backup kubeconfig .kube/config
    .docker/config.json .ssh/deploy secrets/db_password.txt secrets/stripe .secrets/prod/db.yml passwords.txt
    Passwords.md token.txt .github-token db_password api_key.txt apikey passwords_old.txt passwords.json
    github-recovery-codes.txt token.txt.bak .bash_history .zsh_history .python_history .node_repl_history
    .Rhistory .zhistory .local/share/fish/fish_history PSReadLine/ConsoleHost_history.txt .viminfo cookies.txt
    cookies.json session.cookies cookie-jar Default/Cookies login.har playwright/.auth/user.json auth.json
    secrets/db_password.md passwords.org github_token_work.txt cookies-youtube.txt .config/nushell/history.txt
    scripts/credentials.json .env.js"""
OTHER_FILES = """.env.example .env.sample .env.local.template id_rsa.pub secrets.py token.py credentials.ts
    env.py environment.yml secrets.example.yaml docs/secrets.md secrets/README.md keys.go main.tf config
    service_account.py id_rsa_test.go tokenizer.json auth/password.py secrets/vault.go credentials/__init__.py
    templates/email/reset_password.txt docs/topics/passwords.txt bin/reset-password tokens.json HISTORY
    history.txt git_history.py cookies.ts locales/en/auth.json monkey.txt hotkeys.txt
    bypass requirements.txt views/passwords/new.html.erb src/credentials/style.scss api/secrets/v1.proto
    db/secrets/schema.sql pkg/credentials/go.mod src/secrets/Makefile src/secrets/package.json .env.d.ts
    docs/secrets/intro.mdx .github/workflows/rotate-secrets.yml locales/en/credentials.json .env-loader.js
    notes/first-pass.txt config/secrets/kustomization.yaml token-design-notes.txt"""


@pytest.mark.parametrize("path", SECRET_FILES.split())
def test_secret_files(path):
    assert is_secret_file(path)


@pytest.mark.parametrize("path", OTHER_FILES.split())
def test_other_files(path):
    assert not is_secret_file(path)
