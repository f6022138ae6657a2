"""The tests that `pytest -m portable` runs on macOS and Windows, besides those that carry the mark."""

from pathlib import Path

_TESTS = Path(__file__).parents[1]
# Each file, with words from the names of its tests that are left out. Those set the time zone, make links or
# names that Windows forbids, delete git's read-only files, or expect Linux's folders and defaults.
_LISTED = {
    "core/calendars/test_events.py": ("floating_times", "unknown_zone"),
    "core/cli/test_main.py": ("both_names", "deleted_current", "two_homes", "missing_git", "stops_early"),
    "core/config/test_pending_changes.py": (),
    "core/config/test_load.py": ("documented_defaults",),
    "core/config/test_save.py": (),
    "core/editors/test_timed_calls.py": (),
    "core/forges/test_text.py": (),
    "core/git/test_head.py": (),
    "core/git/test_worktree_state.py": ("odd_names", "oddly_named", "links_are_not"),
    "core/git/test_repository.py": ("local_origin",),
    "core/lockfiles/test_direct.py": (),
    "core/lockfiles/test_manifests.py": (),
    "core/lockfiles/test_reading.py": (),
    "core/lockfiles/test_registries.py": ("users_own_settings",),
    "core/model/masking/test_diffs.py": (),
    "core/model/masking/test_mask.py": (),
    "core/model/masking/test_private_keys.py": (),
    "core/model/masking/test_rules.py": (),
    "core/model/test_anchors.py": (),
    "core/model/masking/test_last_command.py": (),
    "core/model/test_hotkeys.py": (),
    "core/model/test_notes.py": (),
    "core/model/test_symbols.py": (),
    "core/model/test_text.py": (),
    "core/setup/test_demo.py": (),
    "core/projects/test_watch_offers.py": ("new_clone_in_its_place",),
    "core/capture/test_save.py": (),
    "core/projects/test_project_identity.py": ("loses_file_times", "reused_folder", "fresh_clone"),
    "core/model/test_periods.py": (),
    "core/store/test_journal.py": (),
    "core/system/test_deadlines.py": (),
    "core/transfer/test_markdown.py": (),
    "core/transfer/test_markdown_folder.py": ("never_touched",),
    "desktop/attention/test_rules.py": (),
    "desktop/card/test_state.py": (),
    "desktop/runtime/test_workers.py": (),
}


def has_any(file):
    return _name_of(file) in _LISTED or b"mark.portable" in file.read_bytes()


def is_listed(test):
    left_out = _LISTED.get(_name_of(test.path))
    return left_out is not None and not any(words in test.name for words in left_out)


def _name_of(file):
    return file.relative_to(_TESTS).as_posix() if file.is_relative_to(_TESTS) else None
