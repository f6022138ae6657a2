from tests.support.desktop import eventually
from tests.support.model_servers import ModelServer
from wherewasi.entries import memories
from wherewasi.model.memories import Memory
from wherewasi.search import switch_model, worker_schedule
from wherewasi_desktop.app.worker_timer import WorkerTimer


def test_it_fills_in_vectors_unasked(engine, home):
    memories.remember(engine, Memory("Releases go out on Tuesdays"), None)
    with ModelServer() as server:
        home.config_file.write_text(f'[embeddings]\nprovider = "ollama"\nurl = "{server.url}"\n')
        engine.reload_settings()
        WorkerTimer(engine).start_if_due()
        eventually(lambda: switch_model.status(engine).embedded, "the memory has a vector")
        eventually(lambda: not switch_model.status(engine).working, "the worker has ended")
    assert not worker_schedule.is_due(engine)


def test_it_starts_the_worker_only_when_due_and_at_most_once_in_ten_minutes(engine, clock, monkeypatch):
    starts, keeper = [], WorkerTimer(engine)
    monkeypatch.setattr(worker_schedule, "start", starts.append)
    keeper.start_if_due()
    assert not starts
    memories.remember(engine, Memory("Releases go out on Tuesdays"), None)
    for seconds, expected in (0, 1), (540, 1), (61, 2), (-86400, 3):
        clock.advance(seconds)
        keeper.start_if_due()
        assert len(starts) == expected
