import json
import os
import socket

import pytest
from gpu_runtimes import broken_rocm, rocm_copy
from runner import PROGRAM, STANDIN, launcher, only_error


def doctor(runner, *arguments, start=()):
    process = runner.execute([*start, PROGRAM, "doctor", "--backend", runner.backend, *arguments])
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout) if "--json" in arguments else process.stdout


def findings(report):
    assert all(finding["problem"] and finding["remedy"] for finding in report["findings"])
    return {finding["check"]: finding["problem"] for finding in report["findings"]}


def test_a_sound_installation_has_no_findings(lobatto):
    lobatto.variables["LOBATTO_CACHE_DIR"] = str(lobatto.folder / "cache")
    text = doctor(lobatto)
    assert "Nothing was found to be wrong" in text and "-bit indices" in text
    assert not list((lobatto.folder / "cache").glob("doctor*"))


def test_crowded_cores_and_a_bad_cache_are_found(lobatto):
    (lobatto.folder / "file").touch()
    lobatto.variables["LOBATTO_CACHE_DIR"] = str(lobatto.folder / "file" / "cache")
    core = min(os.sched_getaffinity(0))
    report = doctor(lobatto, "--json", start=[*launcher(2), "taskset", "-c", str(core)])
    assert [(rank["rank"], rank["cores"]) for rank in report["ranks"]] == [(0, [core]), (1, [core])]
    assert [rank["threads"] for rank in report["ranks"]] == [1, 1]
    assert socket.gethostname().startswith(report["ranks"][1]["host"])
    assert 1e7 < report["ranks"][0]["host_bytes_per_second"] < 1e13 and report["halo_seconds"] > 0
    assert not report["kernel_cache"]["writable"]
    assert "ranks 0-1 share 1 core" in findings(report)["shared_cores"]
    assert "file/cache" in findings(report)["kernel_cache"]


def test_a_missing_compiler_and_a_strange_launcher_are_found(lobatto):
    lobatto.backend = "cpu"
    lobatto.variables |= {"LOBATTO_CXX": "no-such-compiler", "PMI_SIZE": "4"}
    found = findings(doctor(lobatto, "--json"))
    assert "no C++ compiler" in found["fallback"] and "started 4 ranks" in found["launcher"]


def test_an_absent_gpu_is_an_error(standin):
    standin.variables["HIP_STANDIN_DEVICES"] = "0"
    assert "needs a GPU" in only_error(standin.execute([PROGRAM, "doctor", "--backend", "hip/gen"]), 4)


def test_a_runtime_without_a_gpu_is_found(standin):
    standin.variables["HIP_STANDIN_DEVICES"] = "0"
    standin.backend = "auto"
    report = doctor(standin, "--json")
    hip, cuda = report["gpu_runtimes"]["hip"], report["gpu_runtimes"]["cuda"]
    assert hip["installed"] and not hip["usable"] and "no ROCm-capable device" in hip["reason"]
    assert hip["reason"] in findings(report)["fallback"] and cuda["reason"] in findings(report)["fallback"]
    standin.backend = "cpu/ref"
    text = doctor(standin)
    assert f"not usable: {hip['reason']}\n" in text and f"not usable: {cuda['reason']}\n" in text


def test_the_runtime_in_the_process_comes_first_and_then_that_under_rocm_path(standin):
    def library():
        return doctor(standin, "--json")["gpu_runtimes"]["hip"]["library"]

    standin.backend = "cpu/ref"
    folder = standin.folder.resolve()
    standin.variables["ROCM_PATH"] = str(broken_rocm(folder / "broken"))
    text = library()
    assert text.startswith(f"{STANDIN.resolve()}/libamdhip64.so, taken because") and "libabsent.so.6" in text
    standin.variables["ROCM_PATH"] = str(rocm_copy(folder / "module"))
    assert library() == f"{folder}/module/lib/libamdhip64.so"
    standin.variables["LD_PRELOAD"] = f"{rocm_copy(folder / 'linked')}/lib/libamdhip64.so"
    assert library() == standin.variables["LD_PRELOAD"]


@pytest.mark.parametrize("visible, expected", [(2, set()), (1, {"shared_gpu_while_idle"})])
def test_ranks_that_share_a_gpu_beside_an_idle_one_are_found(standin, visible, expected):
    standin.variables |= {"HIP_STANDIN_DEVICES": str(visible), "SLURM_GPUS_ON_NODE": "2"}
    report = doctor(standin, "--json", start=launcher(2))
    assert len({rank["gpu_address"] for rank in report["ranks"]}) == visible
    assert {check for check in findings(report) if "idle" in check or check == "shared_gpu"} == expected
    assert report["gpu_aware_mpi"] is False and "gpu_aware_mpi" in findings(report)
