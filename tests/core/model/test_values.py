from rich.pretty import pretty_repr

from wherewasi.model.places import Branch
from wherewasi.model.values import ComparedInPart, Unprintable


class Login(ComparedInPart, Unprintable, frozen=True):
    user: str
    password: str

    not_compared = ("password",)


def test_a_field_that_is_not_compared_changes_neither_equality_nor_the_hash():
    one, same, other = Login("a", "1"), Login("a", "2"), Login("b", "1")
    assert (one == same, one != same, len({one, same})) == (True, False, 1)
    assert (one == other, one != other, one == Branch("a", "1")) == (False, True, False)


def test_a_secret_is_in_no_printed_form():
    login = Login("a", "wombat")
    assert "wombat" not in f"{login} {[login]!r} {pretty_repr(login)}"
