"""What a compiled GPU kernel asks of the hardware, read from its binary."""

import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Kernel:
    name: str
    registers: int
    spilled: int | None  # registers; a cubin does not tell them from the rest of the stack
    stack_bytes: int
    static_shared_bytes: int = 0
    fp64_atomics: str = "-"  # or "hardware" or "loop"
    threads: int = 0  # of a block; AMD's binaries tell
    uses_mfma: bool = False


def llvm(tool: str, *arguments: str | Path) -> str:
    return subprocess.run([f"llvm-{tool}", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def fp64_atomics_in(code: str) -> str:
    if "atomic_cmpswap_x2" in code:
        return "loop"
    return "hardware" if "atomic_add_f64" in code else "-"


def amd_kernels(binary: Path, target: str) -> list[Kernel]:
    pieces = re.split(r"^[0-9a-f]+ <(\w+)>:$", llvm("objdump", "-d", f"--mcpu={target}", binary), flags=re.M)
    code = dict(zip(pieces[1::2], pieces[2::2]))
    kernels = []
    for entry in re.split(r"^  - (?=\.)", llvm("readelf", "--notes", binary), flags=re.M)[1:]:
        facts = dict(re.findall(r"^    \.(\w+): +(\S+)$", entry, flags=re.M))
        name = facts["name"]
        if "s_endpgm" not in code[name]:
            raise RuntimeError(f"this llvm-objdump cannot read {target}: put a newer one first on PATH")
        kernels.append(Kernel(name, int(facts["vgpr_count"]), int(facts["vgpr_spill_count"]),
                              int(facts["private_segment_fixed_size"]), int(facts["group_segment_fixed_size"]),
                              fp64_atomics_in(code[name]), int(facts["max_flat_workgroup_size"]),
                              "v_mfma_f64" in code[name]))
    return kernels


def nvidia_kernels(binary: Path) -> list[Kernel]:
    """The section .nv.info holds records of a format, an attribute and a size; ours then have a symbol and a value."""
    sized_format, register_count, stack_size = 0x04, 0x2F, 0x12
    section = re.search(r"\] \.nv\.info +\S+ +\w+ (\w+) (\w+)", llvm("readelf", "--sections", binary))
    assert section, f"{binary} has no .nv.info"
    start, length = (int(number, 16) for number in section.groups())
    records = binary.read_bytes()[start:start + length]
    facts: dict[int, dict[int, int]] = {register_count: {}, stack_size: {}}
    while records:
        form, attribute, size = struct.unpack_from("<BBH", records)
        if attribute in facts:
            symbol, value = struct.unpack_from("<II", records, 4)
            facts[attribute][symbol] = value
        records = records[4 + (size if form == sized_format else 0):]
    symbols = re.findall(r"^ *(\d+): .* FUNC +GLOBAL .* (\w+)$", llvm("readelf", "--symbols", binary), flags=re.M)
    return [Kernel(name, facts[register_count][int(number)], None, facts[stack_size][int(number)])
            for number, name in symbols]
