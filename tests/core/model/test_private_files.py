import pytest

from wherewasi.model.private_files import is_secret_file

SECRET_FILES = """.env api/.env.local prod.env .ENV .env.bak .envrc id_rsa keys/id_ed25519_work tls.pem a.key
    a.p12 a.pfx a.jks a.keystore a.kdbx a.ppk .netrc .npmrc .pypirc .pgpass .git-credentials .htpasswd
    .aws/credentials credentials.json shop-service-account.json serviceAccountKey.json secrets.yaml
    secrets.prod.json .streamlit/secrets.toml prod.tfvars terraform.tfstate.backup kubeconfig .kube/config
    .docker/config.json .ssh/deploy"""
OTHER_FILES = """.env.example .env.sample .env.local.template id_rsa.pub secrets.py token.py credentials.ts
    env.py environment.yml secrets.example.yaml docs/secrets.md secrets/README.md keys.go main.tf config
    service_account.py id_rsa_test.go tokenizer.json"""


@pytest.mark.parametrize("path", SECRET_FILES.split())
def test_secret_files(path):
    assert is_secret_file(path)


@pytest.mark.parametrize("path", OTHER_FILES.split())
def test_other_files(path):
    assert not is_secret_file(path)
