"""Who is in a team: inviting, listing, changing roles, removing and leaving; and the user's own teams."""

from contextlib import suppress

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.hub_protocol import TEAM_INVITE, Code, hashed
from wherewasi.model.teams import MEMBER, ROLES, VIEWER, name_key, read_role
from wherewasi.model.text import one_line, shorten
from wherewasi.sync import hub_client, known_hubs
from wherewasi.sync.known_hubs import KnownHub
from wherewasi.sync.run import run
from wherewasi.teams.checkpoints import current_checkpoints
from wherewasi.teams.choose import handle
from wherewasi.teams.client import KnownTeam, Team, known_teams, opened
from wherewasi.teams.replies import Freshness, Member, Membership, Overview, RoleChange, Roster


class Terms(Struct, frozen=True):
    role: str = VIEWER
    days: float = limits.INVITE_DAYS
    uses: int = 1
    rotate: bool = False


class Invite(Struct, frozen=True):
    code: str
    role: str
    expires_at: float
    uses: int
    team: str


def teams(engine: Engine) -> list[Overview]:
    """It asks every hub first. One that fails hides no other's teams."""
    failures = {hub.id: _catch_up(engine, hub) for hub in known_hubs.every(engine.home)}
    known = sorted(known_teams(engine), key=lambda each: (name_key(each.name), each.hub.url))
    return [_overview(engine, each, handle(each, known), failures.get(each.hub.id)) for each in known]


def roster(engine: Engine, known: KnownTeam) -> Roster:
    with opened(engine, known) as team:
        freshness = team.check_freshness()
        return Roster(known.name, _members(team), freshness)


def membership(engine: Engine, known: KnownTeam) -> Membership:
    found = roster(engine, known)
    me = named(found.members, known.hub.account_id)
    return Membership(me.id, me.name, me.role, known.name, known.id, known.hub.url or None, found.freshness)


def check_invitable(known: KnownTeam) -> None:
    if not known.hub.url:
        raise InvalidError(
            f"{known.name} is kept on this machine, where nobody else can reach it.",
            "Join a hub, or run one with `wherewasi hub serve`, and create a team there.",
        ).because("NO_HUB")


def invite(engine: Engine, known: KnownTeam, terms: Terms = Terms()) -> Invite:
    """The hub is sent only the hash of the code's secret."""
    check_invitable(known)
    secret, hub = hub_client.new_secret(), known.hub
    role = read_role(terms.role)
    with opened(engine, known) as team:
        team.require_fresh()
        expires_at = team.invite(hashed(secret), role, terms.days, terms.uses, terms.rotate)
    code = Code(TEAM_INVITE, hub.url, hub.id, secret, hub.fingerprint).text()
    return Invite(code, role, expires_at, terms.uses, known.name)


def set_role(engine: Engine, known: KnownTeam, wanted: str, role: str) -> RoleChange:
    role = read_role(role)
    with opened(engine, known) as team:
        team.require_fresh()
        return team.set_role(named(_members(team), wanted).id, role)


def remove(engine: Engine, known: KnownTeam, wanted: str) -> RoleChange:
    """Anyone may remove themselves."""
    with opened(engine, known) as team:
        team.require_fresh()
        if not (member := named(_members(team), wanted)).is_me:
            return team.remove_member(member.id)
    return leave(engine, known)


def leave(engine: Engine, known: KnownTeam) -> RoleChange:
    """The next sync deletes this machine's copy, and it is tried at once."""
    with opened(engine, known) as team:
        answer = team.leave_team()
    _catch_up(engine, known.hub)
    return answer


def named(members: list[Member], wanted: str) -> Member:
    """By id first, which no choice of name can stand in for."""
    key = name_key(" ".join(wanted.split()))
    found = [each for each in members if each.id == key] or [it for it in members if name_key(it.name) == key]
    if not found:
        cause = f"The team has no member “{shorten(one_line(wanted), 100)}”."
        raise NotFoundError(cause, "`wherewasi team members` lists them.").because("MEMBER_NOT_FOUND")
    if len(found) > 1:
        raise InvalidError(
            "More than one member has that name.", f"Give one's id: {', '.join(it.id for it in found)}."
        )
    return found[0]


def _members(team: Team) -> list[Member]:
    """Owners first."""
    bodies = (each.body for each in team.replica.listed(MEMBER) if each.body["role"])
    found = [
        Member(it["account_id"], it["name"], it["role"], it["account_id"] == team.hub.account_id)
        for it in bodies
    ]
    ranks = {role: -rank for rank, role in enumerate(ROLES)}
    return sorted(found, key=lambda each: (ranks.get(each.role, 1), name_key(each.name)))


def _catch_up(engine: Engine, hub: KnownHub) -> str | None:
    """Sync with the hub, and return why it could not, if so."""
    try:
        with hub_client.opened(engine, hub) as client:
            run(client, with_journal=False)
    except WherewasiError as error:
        return error.message
    return None


def _overview(engine: Engine, known: KnownTeam, words: str, failure: str | None) -> Overview:
    with suppress(WherewasiError), opened(engine, known) as team:  # a damaged copy is the failure itself
        root, every = team.replica.current(team.id), current_checkpoints(team.replica)
        return Overview(
            known,
            words,
            next((each.role for each in _members(team) if each.is_me), None),
            root.body["created_by"] if root else None,
            len(every),
            every[0].at if every else None,
            Freshness(team.replica.synced_at, failure),
        )
    return Overview(known, words, None, None, 0, None, Freshness(None, failure))
