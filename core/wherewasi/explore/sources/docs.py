"""Documentation that changed: in the repository, and on pinned or linked pages."""

from collections.abc import Iterator

from wherewasi.explore.context import ExploreContext
from wherewasi.explore.documents import repository_docs, watched_pages
from wherewasi.explore.documents.watched_pages import MOST_PAGES
from wherewasi.explore.sources import Step
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.text import counted

NAME = "docs"


def plan(context: ExploreContext) -> list[Step]:
    steps = [Step(None, "the repository's documents that changed")]
    links = watched_pages.links(context)
    read = [] if context.offline else links[:MOST_PAGES]
    steps += [
        Step(it.url, f"a request for this {'pinned' if it.pinned else 'linked'} page, after its robots.txt")
        for it in read
    ]
    if left := len(links) - len(read):
        cause = "the project is offline" if context.offline else f"{MOST_PAGES} is the most"
        steps.append(Step(None, f"{counted(left, 'page')} left unread, since {cause}"))
    return steps


def gather(context: ExploreContext) -> Iterator[Finding]:
    """The pages come first, while the git source fetches. Their failure is raised last."""
    failure = None
    try:
        if not context.offline:
            yield from watched_pages.find(context, NAME)
    except WherewasiError as error:
        failure = error
    if not context.cancelled.is_set():
        scan = context.scan()
        # The git source quotes the changes to the user's own files.
        quoted = scan.my_paths if "git" in context.settings.sources else ()
        yield from repository_docs.find(scan, context.subject, NAME, passed_over=quoted)
    if failure:
        raise failure
