import pytest

from wherewasi.editors.last_command import mask_command


@pytest.mark.parametrize(
    "command",
    [
        "mysql -uroot -phunter2 shop",
        "curl -u me:hunter2 https://example.com",
        "TOKEN=hunter2 make deploy",
        "app --token hunter2 run",
        "app --client-secret='hunter2 and more'",
        "docker login -u me -p hunter2",
        "sshpass -p hunter2 ssh host",
        "redis-cli -h host -a hunter2 ping",
        "echo hunter2 | sudo -S make install",
        "STRIPE_KEY=hunter2 ./run",
        "gh secret set TOKEN --body hunter2",
        "npm config set //r/:_authToken hunter2",
        "vault login hunter2",
        "htpasswd -b users me hunter2",
        "ldapsearch -x -w hunter2",
        "openssl enc -aes128 -k hunter2",
        'curl -b "id=hunter2" https://example.com',
        "sudo -S make <<< hunter2",
        "set -x API_KEY hunter2",
        "psql postgres://me:hunter2@host/shop",
    ],
)
def test_a_secret_is_masked(command):
    assert ("hunter2" in (masked := mask_command(command)), "[masked]" in masked) == (False, True)


@pytest.mark.parametrize(
    "command",
    [
        "pytest -p no:cacheprovider -k token tests/test_auth.py",
        "mkdir -p build && docker run -p 80:80 shop",
        "mysql -p -P 3306 shop",
        'app --token "$TOKEN"',
        "echo hello | wc -c",
        "git show 9d97dcbee500fe7ee5fc324bdb2e1142abcdef12",
        "go test -run TestBase64Decode ./pkg/Utf16Reader",
    ],
)
def test_an_ordinary_command_is_kept(command):
    assert mask_command(command) == command


@pytest.mark.parametrize("secret", ["Q7xoFcSvTAxRzmaZsV2GenFm", "CopperFalcon4821x"])
def test_a_bare_argument_to_an_unknown_program_is_masked(secret):
    assert mask_command(f"./deploy prod '{secret}' --now") == "./deploy prod '[masked]' --now"


def test_a_command_of_many_continued_lines_is_read_in_one_way_only():
    """If each line could be matched in two ways, this would never end."""
    command = "mysql" + " \\\n -h" * 45
    assert "[masked]" not in mask_command(command)
