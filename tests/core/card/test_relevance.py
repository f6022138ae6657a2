"""The order of new commits on the card, and when one is said to do the user's work already."""

import pytest

from tests.support.teams import Team
from wherewasi.model.upstream_changes import COMMIT, DEPENDENCY, Change, UpstreamChanges

PATH = "billing/charge.py"
CODE = """import gateway


def charge(order):
    for attempt in range(3):
        key = new_key(order)
        reply = gateway.post(order, key)
        if reply.ok:
            return reply
        wait(attempt)
    notify(order.owner)
    raise ChargeError(order)


class Card:
    def describe(self):
        return self.number[-4:]


class Bank:
    def describe(self):
        name = self.name.title()
        return f"{name}, {self.city}"
"""
CLAIM = "May already do this: "
FIX = ("key = new_key(order)", "key = order.idempotency_key or new_key(order)")


def changed(*pairs):
    text = CODE
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return {PATH: text}


@pytest.fixture
def team(me, tmp_path):
    team = Team.start(me, tmp_path, {PATH: CODE}).configure("git")
    team.mine.git("restore", ".")
    return team


def they_edit(team, subject, old, new, path=PATH):
    return team.they_commit(subject, {path: (team.origin.path / path).read_text().replace(old, new)})


def test_the_same_lines_lead_and_then_the_same_function_and_then_the_newest(team):
    team.mine.write(changed(("range(3)", "range(limit)")))
    team.leave("how many tries")
    they_edit(team, "Lines", "range(3)", "itertools.count()")
    they_edit(team, "Function", "notify(order.owner)", "notify(order.payer)")
    they_edit(team, "Older", "[-4:]", "[-2:]")
    they_edit(team, "Newer", "title()", "upper()")
    assert team.changes("commit") == ["Lines", "Function", "Newer", "Older"]
    assert [each.why.partition(" Mate")[0] for each in team.explore().findings[:2]] == [
        "It changes the same lines as you, in charge().",
        "It changes charge(), as you do.",
    ]


def test_a_method_of_the_same_name_in_another_class_is_another_function(team):
    team.mine.write(changed(("[-4:]", "[-6:]")))
    they_edit(team.leave(), "Theirs", "self.city", "self.town")
    assert [each.is_minor for each in team.card().moved.changes] == [True]


@pytest.mark.parametrize("where", ["worktree", "commit", "stash", "another branch"])
def test_their_way_of_making_my_change_is_said_first_wherever_my_work_is(team, where):
    team.mine.write(changed((FIX[0], "key = order.idempotency_key")))
    if where == "commit":
        team.mine.commit("Mine")
    team.leave("hm")
    if where in ("stash", "another branch"):
        team.mine.git("stash", "--quiet")
    if where == "another branch":
        team.mine.git("switch", "--quiet", "main")
    they_edit(team, "Keep the key", *FIX)
    they_edit(team, "Later", "wait(attempt)", "sleep(2**attempt)")
    card = team.explore(branch="fix").card if where == "another branch" else team.card()
    texts = [each.title for each in card.findings] or [each.text for each in card.moved.news]
    assert texts == [f"{CLAIM}Keep the key", "Later"]


def test_a_note_and_a_log_line_are_enough(team):
    team.mine.write(changed((FIX[0], f'{FIX[0]}\n        log.info("try %s: %s", attempt, key)')))
    team.leave("Retries charge twice: each attempt gets a new key")
    they_edit(team, "Keep the idempotency key on the order", *FIX)
    assert team.changes("commit") == [f"{CLAIM}Keep the idempotency key on the order"]


@pytest.mark.parametrize(
    ("subject", "old", "new"),
    [
        ("Tag the key with the region", FIX[0], "key = regional(order.shop)"),
        ("Reformat", "gateway.post(order, key)", "gateway.post(\n            order, key\n        )"),
        ("Wait longer", "wait(attempt)", "wait(2 * attempt)"),
    ],
)
def test_other_work_in_the_same_place_is_not_claimed(team, subject, old, new):
    team.mine.write(changed(FIX))
    they_edit(team.leave("Retries bill twice"), subject, old, new)
    assert team.changes("commit") == [subject]


def test_a_commit_that_was_reverted_is_not_claimed(team):
    team.mine.write(changed(FIX))
    they_edit(team.leave("keep the idempotency key"), "Keep the idempotency key", *FIX)
    team.origin.git("revert", "--no-edit", "HEAD")
    team.mine.git("fetch", "--quiet")
    assert not [each for each in team.changes("commit") if each.startswith(CLAIM)]


def test_a_teammates_commit_that_i_pulled_is_not_taken_for_my_work(team):
    team.mine.git("push", "--quiet", "--set-upstream", "origin", "fix")
    team.mine.write(changed(("[-4:]", "[-6:]")))
    team.leave().origin.git("switch", "--quiet", "fix")
    they_edit(team, "Keep the key", *FIX)
    team.origin.git("switch", "--quiet", "main")
    team.mine.git("pull", "--quiet", "--rebase", "--autostash")
    assert team.changes("commit") == ["Keep the key"]


def test_the_work_is_followed_into_a_renamed_file(team):
    team.mine.write(changed(FIX))
    team.leave().origin.git("mv", PATH, "billing/pay.py")
    team.they_commit("Move")
    they_edit(team, "Keep the key", *FIX, path="billing/pay.py")
    assert team.changes("commit")[0] == f"{CLAIM}Keep the key"


def test_a_deletion_with_one_small_edit_beside_it_is_the_deleting_commits(team):
    without_bank = CODE[: CODE.index("\n\nclass Bank")]
    without_charge = "import gateway\n\n\n" + without_bank[without_bank.index("class Card") :]
    team.mine.write({PATH: without_charge.replace("[-4:]", "[-6:]")})
    team.leave()
    team.they_commit("Remove what is unused", {PATH: without_charge})
    they_edit(team, "Show six digits", "[-4:]", "[-6:]")
    assert team.changes("commit")[0] == CLAIM + "Remove what is unused"


def test_a_revert_that_a_forge_squashed_is_known_by_its_subject(team):
    team.mine.write(changed(FIX))
    they_edit(team.leave(), "Reuse the key (#12)", *FIX)
    they_edit(team, 'Revert "Reuse the key" (#13)', *reversed(FIX))
    assert not any(CLAIM in each for each in team.changes("commit"))
    they_edit(team, "Reuse the key (#14)", *FIX)
    assert team.changes("commit")[0] == CLAIM + "Reuse the key (#14)"


def test_a_comment_does_no_work_on_code(team):
    team.mine.write(changed(("        wait(", "        print(key)\n        wait(")))
    team.leave("charge retries with a new key")
    they_edit(team, "Explain that charge retries with a new key", "(3):\n", "(3):\n        # Each is new.\n")
    assert team.changes("commit") == ["Explain that charge retries with a new key"]


@pytest.mark.parametrize("is_edited", [True, False])
def test_a_merge_is_news_only_for_what_was_written_in_it(team, is_edited):
    team.mine.write(changed(("range(3)", "range(4)")))
    team.leave()
    team.origin.git("switch", "--create", "side")
    they_edit(team, "Side", "title()", "upper()")
    team.origin.git("switch", "-")
    they_edit(team, "Main", "[-4:]", "[-2:]")
    team.origin.git("merge", "--no-ff", "--no-commit", "side")
    they_edit(team, "Merge side", "order.owner", "order.payer" if is_edited else "order.owner")
    assert ("Merge side" in team.changes("commit")) == is_edited


def test_dependencies_do_not_hide_every_commit_to_the_users_files():
    commits = [Change(COMMIT, f"commit {number}", is_minor=True) for number in range(6)]
    bumps = [Change(DEPENDENCY, f"bump {number}") for number in range(6)]
    listed = UpstreamChanges((*commits, *bumps)).listed(4)
    assert listed == [*commits[:2], *bumps[:2]]
