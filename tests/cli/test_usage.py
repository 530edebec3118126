from store.settings import load_settings, save_settings
from story.settings import ModelChoice, Settings


def test_a_turn_shows_its_tokens_and_so_does_its_replay(talewright, album):
    ran = talewright("tell", album, "--json")
    (told,) = ran.records
    line = "{tokens_in:,} tokens in, {tokens_out:,} out · {calls} calls".format(**told["usage"])
    assert line in ran.err
    assert "tokens" not in talewright("say", "undo", "--to", told["conversation"]).err
    assert talewright("replay", told["conversation"]).out.count(line) == 1


def test_the_limit_on_calls_at_once_is_saved_and_can_be_overridden(talewright, home, monkeypatch):
    choice = ModelChoice(model="any", url="models.example")
    save_settings(home, Settings(vision=choice, writer=choice))
    assert talewright("models", "--at-once", "8").status == 0
    monkeypatch.setenv("TALEWRIGHT_WRITER_AT_ONCE", "2")
    settings = load_settings(home)
    assert (settings.vision.at_once, settings.writer.at_once) == (8, 2)
    assert "from 1 to 2000" in talewright("models", "--at-once", "0").err
