import machine
import pytest


@pytest.fixture
def commands(monkeypatch):
    ran = []
    monkeypatch.setattr(machine, "run", lambda *command: ran.append(command))
    monkeypatch.setattr(machine, "start_daemon", lambda: ran.append(("dockerd",)))
    monkeypatch.setattr(machine.shutil, "which", lambda *_, **__: None)
    monkeypatch.setattr(machine, "SOCKET", machine.Path("/nonexistent"))
    return ran


@pytest.mark.parametrize(
    ("uid", "system", "step"),
    [(1000, "debian", "sudo apt-get install docker.io"), (0, "fedora", "Install and start Docker")],
)
def test_only_root_on_debian_installs_and_others_get_one_step(commands, monkeypatch, uid, system, step):
    monkeypatch.setattr(machine.os, "geteuid", lambda: uid)
    monkeypatch.setattr(machine, "system", lambda: system)
    with pytest.raises(machine.OneStep, match=step):
        machine.start_engine(machine.Path())
    assert commands == []


def test_root_on_debian_installs_and_starts_an_engine_and_says_so(commands, monkeypatch, capsys):
    monkeypatch.setattr(machine.os, "geteuid", lambda: 0)
    monkeypatch.setattr(machine, "system", lambda: "debian")
    machine.start_engine(machine.Path())
    assert [command[-1] for command in commands[:2]] == ["update", "docker.io"]
    assert commands[2] in [("dockerd",), ("systemctl", "start", "docker")]
    assert "Installing docker.io" in capsys.readouterr().err


def test_pid_file_of_another_program_is_forgotten(tmp_path):
    stale = tmp_path / "no-such-daemon.pid"
    stale.write_text(str(machine.os.getpid()))
    machine.forget_dead_daemons(stale)
    assert not stale.exists()
