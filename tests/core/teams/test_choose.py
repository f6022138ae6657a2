import pytest

from tests.support.crews import refusal
from tests.support.hubs import hub_in
from tests.support.repos import Repo
from wherewasi.model.errors import InvalidError
from wherewasi.teams import create, folder_binding
from wherewasi.teams.choose import bound_team, find_team
from wherewasi.teams.folder_binding import FILE_NAME

NOT_FOUND = ("not_found", "PROJECT_NOT_FOUND")


def test_a_name_then_the_binding_then_the_only_team(engine, repo):
    def found(wanted, folder=repo.path):
        return find_team(engine, wanted, folder).id

    assert refusal(found, None) == NOT_FOUND
    one = create.create(engine, "Night Crew")
    assert found(None) == one.id
    two = create.create(engine, "a@b")
    assert refusal(found, None) == ("invalid", "PROJECT_REQUIRED")
    repo.write({"deep/er/file": ""})
    assert folder_binding.bind(repo.path / "deep", two.id, two.name) == repo.path / FILE_NAME
    assert found(None, repo.path / "deep/er") == found("a@b") == two.id
    assert found("night crew") == found(one.id) == found(one.id[-8:]) == one.id
    assert refusal(found, "night") == refusal(found, "") == NOT_FOUND
    assert folder_binding.unbind(repo.path) == repo.path / FILE_NAME
    assert (bound_team(engine, repo.path), folder_binding.unbind(repo.path)) == (None, None)


def test_the_error_for_namesakes_gives_words_that_tell_them_apart(crew, engine, tmp_path):
    (tmp_path / "second").mkdir()
    with hub_in(tmp_path / "second") as second:
        second.person("ana", engine)
        made = [
            crew.ana.team,
            create.create(engine, "crew", second.url),
            create.create(engine, "crew", here=True),
        ]
    with pytest.raises(InvalidError) as caught:
        find_team(engine, "crew", None)
    offered = caught.value.hint.removesuffix(".").partition(": ")[2].split(", ")
    assert "crew@local" in offered
    assert sorted(find_team(engine, each, None).id for each in offered) == sorted(each.id for each in made)


def test_the_file_names_no_hub_and_a_clone_of_it_grants_nothing(crew, repo, site, tmp_path):
    ben, stranger = crew.add("ben"), crew.hub.machine("stranger")
    file = folder_binding.bind(repo.path, crew.ana.team.id, "crew")
    assert file.read_text().splitlines()[1:] == [f'team = "{crew.ana.team.id}"', 'name = "crew"']
    repo.commit("Bind", {FILE_NAME: f'{file.read_text()}hub = "{site.url}"\n'})
    clone = repo.clone(tmp_path / "clone").path
    create.create(stranger, "crew")
    assert bound_team(ben.engine, clone) == ben.team
    assert (bound_team(stranger, clone), refusal(find_team, stranger, None, clone)) == (None, NOT_FOUND)
    assert not site.calls


def test_a_repository_does_not_inherit_the_binding_of_the_folder_around_it(engine, tmp_path):
    made, inner = create.create(engine, "crew"), Repo.new(tmp_path / "work/clone")
    folder_binding.bind(tmp_path / "work", made.id, made.name)
    assert (bound_team(engine, tmp_path / "work").id, bound_team(engine, inner.path)) == (made.id, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_be_saved_as_windows_does(engine, repo, encoding):
    made = create.create(engine, 'équipe"😀')
    file = folder_binding.bind(repo.path, made.id, made.name)
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert folder_binding.read(repo.path) == folder_binding.Binding(file, made.id, made.name)


def test_a_damaged_file_is_named_and_no_other_team_takes_its_place(engine, repo):
    made = create.create(engine, "crew")
    for text in (
        b"",
        b"<<<<<<< HEAD",
        b'name = "crew"',
        b"team = 5",
        b"\xff",
        b"#" * 20_000,
        b"a=" + b"[" * 9_000,
    ):
        repo.write({FILE_NAME: text})
        assert refusal(find_team, engine, None, repo.path) == ("invalid", "INVALID_BINDING")
        assert (bound_team(engine, repo.path), find_team(engine, "crew", repo.path).id) == (None, made.id)


def test_a_link_is_neither_read_nor_written_through(engine, repo, tmp_path):
    made, target = create.create(engine, "crew"), tmp_path / "precious"
    target.write_text("mine")
    (repo.path / FILE_NAME).symlink_to(target)
    assert refusal(find_team, engine, None, repo.path) == ("invalid", "INVALID_BINDING")
    folder_binding.bind(repo.path, made.id, made.name)
    assert (target.read_text(), bound_team(engine, repo.path).id) == ("mine", made.id)
