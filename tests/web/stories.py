"""Journals for the page to show, made by working in real repositories."""

from msgspec.structs import replace

from tests.support.journals import Journal
from tests.support.repos import Repo
from tests.support.teams import Team
from tests.support.users import User
from wherewasi.agents import sessions
from wherewasi.agents.session_update import Amendment
from wherewasi.model.findings import Finding
from wherewasi.model.sessions import Step
from wherewasi.model.text import DAY, HOUR, MINUTE
from wherewasi.projects.from_folder import locate
from wherewasi.projects.from_name import resolve_folder
from wherewasi.store import explorations

HYPOTHESIS, NEXT = "JWT validation is caching stale tokens", "log the cache key in validate()"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
HEBREW = "המטמון מחזיר אסימון ישן אחרי refresh()!"
_VALIDATE = """\
class Middleware:
    def validate(self, token):
        claims = self.cache.get(token)
        if claims:
            return claims
        return self.decode(token)
"""


def interrupted_work(engine, clock, folder):
    """`shop`, on a branch whose card has every part. The story ends at the real time."""
    origin = Repo.new(folder / "origin/shop")
    files = {"auth/middleware.py": _VALIDATE, "auth/jwt_cache.py": "TTL = 60\n"}
    origin.commit("Validate tokens", files | {"requirements.txt": "pyjwt==2.8.0\n"})
    team = Team(me := User(engine), shop := origin.clone(folder / "work/shop"), origin).configure("git")
    shop.git("switch", "--quiet", "--create", "fix/session-timeout")
    clock.advance(-3 * HOUR)
    me.capture(shop, "Fails only after the token refresh")
    team.they_commit("Shorten the cache's life", {"auth/jwt_cache.py": "TTL = 30\n"})
    clock.advance(HOUR)
    shop.write({"auth/jwt_cache.py": "TTL = 60\nLEEWAY = 5\n", "tests/test_login.py": "import auth\n"})
    clock.advance(48 * MINUTE - 30)
    expiring = _VALIDATE.replace("if claims:", "if claims and not claims.expired():")
    shop.write({"auth/middleware.py": expiring})
    me.answer(me.leave(shop, open_file="auth/middleware.py"), f"{HYPOTHESIS} -> {NEXT}")
    clock.advance(32 * MINUTE)
    team.they_commit("Update the changelog", {"CHANGES.md": "- Tokens\n"})
    team.explore()
    add_findings(engine, shop, release_notes("https://example.org/pyjwt/changelog"))
    agent_works(
        engine, shop, "Reproduced it: the cache is keyed by token, not by user.", "Add a failing test"
    )
    by_user = _VALIDATE.replace("if claims:", "if claims and claims.user == self.user:")
    team.they_commit("Key the token cache by user", {"auth/middleware.py": by_user})
    team.they_commit("Update pyjwt", {"requirements.txt": "pyjwt==2.10.1\n"})
    team.they_commit("Mend a typo", {"README.md": "# The shop\n"})
    clock.advance(40 * MINUTE + 30)
    return shop


def other_work(engine, clock, folder):
    """`billing`, days ago: a note on one branch, only a draft on another, and a fact that changed."""
    me, billing = User(engine), Repo.new(folder / "billing")
    clock.advance(-9 * DAY)
    billing.write({"docs/install.md": "# Install\n"})
    me.leave(billing)
    billing.commit("Rewrite the install page")
    billing.git("switch", "--quiet", "--create", "fix/rounding")
    journal, labels = Journal(engine, billing), {"about": "invoices", "attribute": "rounding"}
    journal.remember("Invoices round half up", **labels)
    clock.advance(6 * DAY)
    billing.write({"invoice.py": "def total(lines):\n    return round(sum(map(round, lines)))\n"})
    me.capture(billing, "Rounding happens twice -> round only the total")
    journal.remember("Invoices round half to even, once, on the total", tags=("money",), **labels)
    clock.advance(3 * DAY)
    return billing


def awkward_work(engine, folder, text):
    """A project in which `text` is every name and every sentence that it can be."""
    name = "".join(each for each in text[:120] if each not in " /:()!\n")
    origin = Repo.new(folder / "origin" / name)
    origin.commit("Add it", {f"{name}/{name}.py": "start\n", "lib.py": "start\n"})
    team = Team(User(engine), repo := origin.clone(folder / name), origin).configure("git")
    repo.git("switch", "--quiet", "--create", name)
    team.me.capture(repo, f"1 {text}")
    repo.write({f"{name}/{name}.py": f"{text}\n"} | {f"part{each}.py": "new\n" for each in range(7)})
    team.me.capture(repo, f"{text} -> {text}")
    team.explore()
    hostile_link = Finding("web", "script", text, text, text, "javascript:alert(3)")
    add_findings(engine, repo, hostile_link, release_notes("https://example.org/?q=<b>"))
    agent_works(engine, repo, text, text, agent=text)
    team.they_commit(text, {f"{name}/{name}.py": "theirs\n"})
    Journal(engine, repo).remember(text, tags=(text[:100],), author=text[:100], ref="javascript:alert(4)")
    return repo


def release_notes(url):
    text = "decode() now rejects a token whose subject is not a string."
    return Finding("dependencies", url, "pyjwt 2.10: 1 breaking change", text, "You call decode()", url)


def add_findings(engine, repo, *findings):
    """To the branch's last explore, as a source on the web would."""
    place = locate(engine, repo.path).place
    with engine.store.writing() as connection:
        saved = [explorations.save_finding(connection, place, each, engine.now()).id for each in findings]
        last = explorations.load(connection, place.branch.id)
        explorations.save(connection, place.branch.id, replace(last, finding_ids=(*saved, *last.finding_ids)))


def agent_works(engine, repo, summary, step, agent="claude-code"):
    session = sessions.start(engine, resolve_folder(engine, repo.path), ["auth"], agent)
    lists = {"open_items": ["Ask who else reads the cache"], "decisions_made": [summary]}
    steps = [Step("1", step, "in_progress", engine.now())]
    sessions.end(engine, session.id, None, Amendment(lists, steps, summary))
