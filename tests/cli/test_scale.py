"""Scaling studies on this machine, and the Slurm jobs that they write. test_slurm.py runs those jobs."""

import html.parser
import json
import os
import shutil
import statistics
import subprocess

import pytest
from cases import cube, poisson, unit_mesh
from runner import PROGRAM, ROOT, csv_rows, only_error

AWKWARD = "it's a \"study\" <b>&$(touch hacked) #1 100%j"


def scale(lobatto, case, *arguments, output="study"):
    options = ["--backend", "cpu/ref", "--output", output]
    return lobatto.execute([PROGRAM, "scale", str(lobatto.write(case)), *options, *arguments])


def table(folder):
    return csv_rows(folder / "scaling.csv")


def summaries(folder, ranks):
    return sorted((folder / f"ranks-{ranks}").glob("run-*/summary.json"))


class Page(html.parser.HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed((folder / "scaling.html").read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}
        assert not any("nan" in value or "inf" in value for _, value in attrs)

    def handle_data(self, data):
        self.text += data


def script(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "program").write_text(f"#!/bin/bash\n{text}\n")
    (folder / "program").chmod(0o755)
    return folder / "program"


def test_a_strong_study_is_the_median_of_its_runs_and_keeps_them(lobatto):
    case = lobatto.folder / "<i>case.yaml"
    case.write_text(json.dumps(poisson(cube(4), 2)))
    study = lobatto.folder / AWKWARD
    assert scale(lobatto, case, "--strong", "--ranks", "1", output=AWKWARD).returncode == 0
    first = {file: file.stat().st_mtime_ns for file in summaries(study, 1)}
    assert len(first) == 3
    assert scale(lobatto, case, "--ranks", "1,2", "--repeats", "1", output=AWKWARD).returncode == 0
    assert {file: file.stat().st_mtime_ns for file in summaries(study, 1)} == first

    rows = table(study)
    assert [(row["ranks"], row["dofs"]) for row in rows] == [(1, 9**3), (2, 9**3)]
    runs = [json.loads(file.read_text()) for file in first]
    assert rows[0]["seconds"] == statistics.median(run["seconds"]["solve"] for run in runs)
    assert rows[0]["iterations"] == runs[0]["solver"]["iterations"]
    assert [row["efficiency"] for row in rows] == pytest.approx([1, rows[0]["seconds"] / rows[1]["seconds"] / 2])
    page = Page(study)
    assert page.tags.count("svg") == 4 and "Strong scaling of <i>case.yaml" in page.text
    assert not {"script", "link", "img"} & set(page.tags) and not {"src", "href"} & page.attributes

    for changed in (["--set", "degree=3"], ["--weak"], ["--", "-log_view"]):
        assert "another study" in only_error(scale(lobatto, case, "--ranks", "1", *changed, output=AWKWARD), 2)

    # Efficiency 0.9 and 0.7 put 80% at the geometric mean of their 360,000 and 180,000 DoFs a rank.
    shutil.copytree(study / "ranks-2", study / "ranks-4")
    for ranks, efficiency in {1: 1, 2: 0.9, 4: 0.7}.items():
        for file in summaries(study, ranks):
            summary = json.loads(file.read_text()) | {"ranks": ranks, "dofs": 720_000}
            summary["seconds"]["solve"] = 1 / (ranks * efficiency)
            file.write_text(json.dumps(summary))
    assert scale(lobatto, case, "--ranks", "4", "--repeats", "1", output=AWKWARD).returncode == 0
    assert "falls to 80% at about 250,000 DoFs a rank, between 2 and 4 ranks" in Page(study).text

    state = json.loads((study / "study.json").read_text())
    (study / "study.json").write_text(json.dumps(state | {"format": 2}))
    assert "format 2" in only_error(lobatto.execute([PROGRAM, "scale", "--collect", AWKWARD]), 2)


def test_a_failed_point_spoils_no_other_and_is_tried_again(lobatto):
    real = os.environ.get("LOBATTO_MPIEXEC", "mpiexec")
    choosy = f'[[ $2 == 2 ]] && {{ echo "no <room>"; exit 4; }}; exec {real} "$@"'
    lobatto.variables["LOBATTO_MPIEXEC"] = str(script(lobatto.folder / "launcher", choosy))
    case, arguments = poisson({"box": {"cells": [2, 3]}}, 2), ["--weak", "--ranks", "1,2,4", "--repeats", "1"]
    assert "no <room>" in only_error(scale(lobatto, case, *arguments), 4)
    study = lobatto.folder / "study"
    assert [row["ranks"] for row in table(study)] == [1, 4]
    assert "Failed with status 4. no <room>" in Page(study).text

    lobatto.variables.clear()
    assert scale(lobatto, case, *arguments).returncode == 0
    rows = table(study)
    assert [row["dofs"] for row in rows] == [5 * 7, 9 * 7, 9 * 13]
    rates = [row["dofs"] / row["ranks"] / row["seconds"] for row in rows]
    assert [row["efficiency"] for row in rows] == pytest.approx([rate / rates[0] for rate in rates])
    assert "Failed" not in Page(study).text


def test_the_whole_job_includes_the_launcher(lobatto):
    lobatto.variables["LOBATTO_MPIEXEC"] = str(script(lobatto.folder / "launcher", 'sleep 0.3; "${@:3}"; sleep 0.3'))
    process = scale(lobatto, poisson(cube(2), 1), "--ranks", "1", "--repeats", "1")
    study = lobatto.folder / "study"
    (row,) = table(study)
    inside = lobatto.summary("study/ranks-1/run-1")["seconds"]["total"]
    assert row["includes_launch"] and row["job_seconds"] > inside + 0.6
    assert list(row)[:5] == ["ranks", "dofs", "iterations", "seconds", "efficiency"]
    assert f" {row['job_seconds']:.4g}\n" in process.stdout and f"{row['job_seconds']:.3g}" in Page(study).text

    with open(study / "ranks-1/run-1.launches", "a") as launches:
        launches.write("\n1800000000.5")  # a start whose node failed
    assert "without launch and exit" in lobatto.execute([PROGRAM, "scale", "--collect", "study"]).stdout
    assert [table(study)[0][key] for key in ("job_seconds", "includes_launch")] == [inside, 0]
    assert "lacks the launch and exit" in Page(study).text


def test_a_study_knows_every_file_that_its_case_reads(lobatto):
    files = {
        "bar.inp": "*NODE,INPUT=nodes.txt\n*INCLUDE,INPUT=cells.txt\n",
        "nodes.txt": "1,0\n2,0.5\n3,1\n",
        "cells.txt": "*ELEMENT,TYPE=T3D2\n1,1,2\n2,2,3\n",
        "heaters.csv": "x,power\n0.3,1\n",
    }
    for name, text in files.items():
        (lobatto.folder / name).write_text(text)
    case = poisson({"file": "bar.inp"}, 1) | {"points": [{"file": "heaters.csv"}]}
    arguments = ["--ranks", "1", "--slurm", "generic-cpu", "--no-submit"]
    assert scale(lobatto, case, *arguments).returncode == 0
    for name in ("nodes.txt", "cells.txt", "heaters.csv"):
        (lobatto.folder / name).write_text(files[name] + "\n")
        assert "another study" in only_error(scale(lobatto, case, *arguments), 2)
        (lobatto.folder / name).write_text(files[name])
    assert scale(lobatto, case, *arguments).returncode == 0


def test_a_launcher_that_ignores_the_rank_count_is_caught(lobatto):
    lobatto.variables["LOBATTO_MPIEXEC"] = str(script(lobatto.folder / "launcher", 'exec "${@:3}"'))
    assert "one job of 2 ranks" in only_error(scale(lobatto, poisson(cube(2), 1), "--ranks", "2"), 2)
    assert table(lobatto.folder / "study") == []


def test_a_weak_study_refines_a_file_for_every_eight_ranks(lobatto):
    case = poisson(unit_mesh(lobatto.folder, "prism", 2) | {"refine": 1}, 2)
    process = scale(lobatto, case, "--weak", "--ranks", "2,8,16,128", "--slurm", "generic-cpu", "--no-submit")
    assert process.returncode == 0 and "on 8 ranks, each has 25%" in process.stderr
    for ranks, refine in {2: 1, 8: 1, 16: 2, 128: 3}.items():
        assert f"mesh.refine={refine}\n" in (lobatto.folder / f"study/ranks-{ranks}/job.sbatch").read_text()


@pytest.mark.parametrize(
    "site, nodes", [("generic-cpu", 0), ("generic-gpu", 0), ("frontier", 2), ("lumi-g", 2), ("perlmutter", 3)]
)
def test_every_site_gives_a_sound_script(lobatto, site, nodes):
    options = ["--slurm", site, "--no-submit", "--sbatch", "-A abc --comment='two words'"]
    assert scale(lobatto, poisson(cube(4), 2), "--ranks", "12", *options, output=AWKWARD).returncode == 0
    job = lobatto.folder / AWKWARD / "ranks-12" / "job.sbatch"
    subprocess.run(["bash", "-n", job], check=True)
    lines = job.read_text().splitlines()
    first_command = next(number for number, line in enumerate(lines) if line and not line.startswith("#"))
    assert not any(line.startswith("#SBATCH") for line in lines[first_command:])
    assert {"#SBATCH --ntasks=12", "#SBATCH -A abc", '#SBATCH "--comment=two words"'} <= set(lines)
    assert [line for line in lines if line.startswith("#SBATCH --nodes")] == [f"#SBATCH --nodes={nodes}"][:nodes]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--ranks", "1", "--slurm", "frontire"], "Did you mean 'frontier'"),
        (["--ranks", "1", "--slurm", "frontier", "--no-submit", "--sbatch", "-A 'x"], "not closed"),
        (["--ranks", "1", "--slurm", "frontier", "--no-submit", "--sbatch", "-A 'x\nrm y'"], "cannot hold"),
        (["--ranks", "2,1", "--weak"], "fewest ranks first"),
        (["--ranks", "1", "--set", "boundaries.0.groups=xmni"], "xmin"),
        ([], "--ranks"),
    ],
)
def test_bad_studies_are_refused_before_anything_is_written(lobatto, arguments, message):
    assert message in only_error(scale(lobatto, poisson(cube(2), 2), *arguments), 2)
    assert not (lobatto.folder / "study").exists()


@pytest.mark.skipif(os.path.exists("/dev/kfd"), reason="an AMD GPU decides the variable")
@pytest.mark.parametrize(
    "given, seen",
    [
        ({"CUDA_VISIBLE_DEVICES": "4,6,7"}, "6/"),
        ({"CUDA_VISIBLE_DEVICES": "5"}, "5/"),
        ({"SLURM_GPUS_ON_NODE": "4", "LOBATTO_GPU_ORDER": "3,2,1,0"}, "2/"),
        ({"ROCR_VISIBLE_DEVICES": "2,3"}, "/3"),
        ({}, "/"),
    ],
)
def test_the_binder_leaves_a_rank_one_gpu(given, seen):
    command = [ROOT / "scripts/slurm/bind-gpu", "/bin/sh", "-c", 'echo "$CUDA_VISIBLE_DEVICES/$ROCR_VISIBLE_DEVICES"']
    assert subprocess.check_output(command, env={"SLURM_LOCALID": "1", **given}, text=True).strip() == seen
