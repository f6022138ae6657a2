"""The dependencies that changed: their release notes, with what breaks first, and their advisories."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

from wherewasi.card.upstream_changes import ChangeScan
from wherewasi.explore.context import ExploreContext
from wherewasi.explore.packages import advisories, releases
from wherewasi.explore.packages.changelogs import version_in
from wherewasi.explore.packages.findings import of_dependency
from wherewasi.explore.packages.usage import Usage
from wherewasi.explore.sources import Step
from wherewasi.forges.hosts import forge_for
from wherewasi.forges.tokens import endpoint_for
from wherewasi.lockfiles.compare import Files, UnreadableError
from wherewasi.lockfiles.public_names import public_names
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.text import counted
from wherewasi.model.upstream_changes import DependencyChange
from wherewasi.net.fetcher import Endpoint

NAME = "dependencies"
_USUAL_URLS = {"deps_dev": "https://api.deps.dev", "osv": "https://api.osv.dev"}
# Each can cost three of the sixty requests that GitHub allows in an hour without a token.
_WITH_NOTES = 10


def plan(context: ExploreContext) -> list[Step]:
    changes = context.local.dependencies
    steps = [
        Step(None, f"the lockfiles that changed, with {counted(len(changes), 'changed package')} so far")
    ]
    if context.offline:
        return steps
    public = _public(context, context.local)
    osv = _service(context, "osv")
    deps_dev = _service(context, "deps_dev")
    if private := [each.name for each in changes if each.new and each not in public]:
        steps.append(Step(None, f"kept here, since they may be private: {', '.join(private)}"))
    if asked := [query for each in public for _, query in advisories.queries(each)]:
        steps.append(Step(osv.url, ", ".join(f"{it['package']['name']} {it['version']}" for it in asked)))
    if noted := _worth_notes(public, Usage(context.local.own_work)):
        steps.append(Step(deps_dev.url, ", ".join(f"{each.name} {each.new}" for each in noted)))
        steps.append(
            Step("their repositories' forges", "requests for those packages' releases and changelogs")
        )
    if "git" in context.settings.sources:
        steps.append(
            Step(
                f"{osv.url}, {deps_dev.url}",
                "the same, for public packages that the fetch shows to have changed",
            )
        )
    return steps


def gather(context: ExploreContext) -> Iterator[Finding]:
    """One service's failure is raised once the rest have answered."""
    scan = context.scan()
    usage = Usage(scan.own_work)
    public, failures = [] if context.offline else _public(context, scan), list[WherewasiError]()
    with ThreadPoolExecutor(5) as pool:
        advised = pool.submit(
            lambda: _until_failure(
                advisories.find(context.fetcher, _service(context, "osv"), public, NAME), failures
            )
        )
        ask = partial(releases.find_home, context.fetcher, _service(context, "deps_dev"))
        homes = {each: pool.submit(ask, each) for each in _worth_notes(public, usage)}
        endpoint_of = cache(partial(endpoint_for, context.forges))
        direct = list({(it.name, it.old, it.new): it for it in scan.dependencies if it.direct}.values())
        direct.sort(key=lambda each: each not in homes)
        for change in direct:
            home = notes = None
            try:
                home = homes[change].result() if change in homes else None
                old, new = version_in(change.old or ""), version_in((change.new or "").split(", ")[-1])
                # One at a time, as GitHub asks.
                if home and old and new and (forge := forge_for(context.forges, home.host)):
                    notes = releases.read_notes(
                        context.fetcher, endpoint_of(forge), home, change.name, old, new
                    )
            except WherewasiError as error:
                failures.append(error)
            yield of_dependency(NAME, change, usage, home, notes)
        yield from advised.result()
    if failures:
        raise failures[0]


def _service(context: ExploreContext, name: str) -> Endpoint:
    return Endpoint(name, context.settings.endpoints.get(name, _USUAL_URLS[name]))


def _public(context: ExploreContext, scan: ChangeScan) -> list[DependencyChange]:
    """By the settings in the new commit, and by those in the worktree, where an untracked `.npmrc` may be."""
    found, root = list[DependencyChange](), context.repository.root
    trusted, own = context.settings.public_indexes, context.repository.remotes.values()

    def where(change: DependencyChange) -> tuple[str, str, str]:
        return change.commit, change.path, change.ecosystem

    for (commit, path, ecosystem), changes in groupby(sorted(scan.dependencies, key=where), where):
        committed = cache(partial(scan.files.read, commit))
        paths = context.repository.git.read("ls-tree", "-r", "-z", "--name-only", commit).split("\0")

        def local(name: str, lockfile: str = path, committed: Files = committed) -> bytes | None:
            with suppress(OSError):
                return (
                    (root / name).read_bytes()
                    if name != lockfile and (root / name).is_file()
                    else committed(name)
                )
            return None

        with suppress(UnreadableError):
            names = set.intersection(
                *(public_names(ecosystem, path, it, trusted, own, paths) for it in (committed, local))
            )
            found += [each for each in changes if each.name in names]
    distinct = {(it.name, it.old, it.new): it for it in sorted(found, key=lambda each: each.direct)}
    return sorted(distinct.values(), key=lambda each: not each.direct)


def _worth_notes(public: Sequence[DependencyChange], usage: Usage) -> list[DependencyChange]:
    """Choose direct ones that went from one version to another: those in use, then the longest steps."""

    def step(change: DependencyChange) -> int:
        old, new = (version_in(each or "") for each in (change.old, change.new))
        pairs = zip(old.release, new.release, strict=False) if old and new else ()
        return next((number for number, (one, other) in enumerate(pairs) if one != other), 9)

    pinned = [it for it in public if it.direct and it.old and it.new and it.new.lstrip("v")[:1].isdigit()]
    shipped = [change for change in pinned if not change.tooling]
    return sorted(shipped, key=lambda change: (not usage.files_with(change.name), step(change)))[:_WITH_NOTES]


def _until_failure(findings: Iterator[Finding], failures: list[WherewasiError]) -> list[Finding]:
    found: list[Finding] = []
    try:
        found.extend(findings)
    except WherewasiError as error:
        failures.append(error)
    return found
