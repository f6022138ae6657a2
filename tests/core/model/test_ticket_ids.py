import pytest

from wherewasi.model.errors import InvalidError
from wherewasi.model.ticket_ids import ticket_in, ticket_key


@pytest.mark.parametrize(
    ("branch", "ticket"),
    [
        ("PAY-123", "PAY-123"),
        ("feature/PAY-123-retry-on-429", "PAY-123"),
        ("ana/eng-42-stale-cache", "ENG-42"),
        ("fix-pay-7", "PAY-7"),
        ("retry_PAY-9_again", "PAY-9"),
        ("UTF-8-for-B2B-31", "B2B-31"),
        ("release-2/OPS-5", "OPS-5"),
        ("PAY-12-3-retries", "PAY-12"),
    ],
)
def test_a_ticket_is_found_in_a_branch(branch, ticket):
    assert ticket_in(branch) == ticket


@pytest.mark.parametrize(
    "branch",
    [
        *(None, "", "main", "utf-8", "fix/UTF-8", "release-2", "RELEASE-2", "patch-1", "hotfix-12", "v2-3"),
        *("CVE-2024-1234", "snapshot-2024-05-01", "renovate/lodash-4.x", "bump/flask-3.1", "node-20"),
        *("handle-status-404", "revert-123-cache", "sha-256", "pay-0", "abc-12f9e"),
    ],
)
def test_other_numbers_are_not_tickets(branch):
    assert ticket_in(branch) is None


def test_a_key_is_trimmed_and_put_in_capitals():
    assert ticket_key(" pay-12\n") == "PAY-12"


@pytest.mark.parametrize("given", ["", "PAY", "12", "PAY-1/../x", "PAY-١", "P" * 30 + "-1"])
def test_what_is_not_a_key_is_refused(given):
    with pytest.raises(InvalidError, match="not a ticket"):
        ticket_key(given)
