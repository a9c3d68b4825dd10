"""Progress is redrawn on a terminal, and is plain lines anywhere else."""

import os
import pty
import subprocess

from runner import CONFIGS, ENVIRONMENT, launcher, launcher_is_mpichs


def test_a_batch_log_has_plain_lines_even_behind_a_wrapper(lobatto):
    wrapper = ["sh", "-c", '"$@"; exit $?', "wrapper"]
    process = lobatto.execute([*launcher(2), *wrapper, *lobatto.command(CONFIGS / "slab.yaml")])
    assert process.returncode == 0, process.stderr
    assert "iteration 1: residual" in process.stdout
    assert "\x1b" not in process.stdout


def test_a_terminal_gets_live_progress(lobatto):
    screen, terminal = pty.openpty()
    ranks = 1 if launcher_is_mpichs() else 2  # it gives ranks a pipe, and so they print plain lines
    command = lobatto.command(CONFIGS / "slab.yaml", ranks=ranks)
    subprocess.run(command, cwd=lobatto.folder, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=terminal, check=True)
    shown = os.read(screen, 1 << 16).decode()
    os.close(terminal)
    os.close(screen)
    assert "\riteration 1: residual" in shown
