"""Copy a shared library, without its need for some others and without its search path.

The copy takes their symbols from the program that loads it, whatever their versions. The SPIR-V
reader names LLVM's library and a recent libstdc++, both of which are inside Weft's compiler.
"""

import argparse
import io
from pathlib import Path

from elftools.elf.elffile import ELFFile

UNVERSIONED = 1


def overwrite(image: bytearray, offset: int, size: int, content: bytes) -> None:
    image[offset : offset + size] = content.ljust(size, b"\0")


def drop_versions(elf: ELFFile, image: bytearray, libraries: list[str]) -> int:
    """Returns the number of libraries whose versions are still needed."""
    needs = elf.get_section_by_name(".gnu.version_r")
    kept, dropped = [], set()
    for need, versions in needs.iter_versions():
        entries = [version.entry for version in versions]
        if need.name in libraries:
            dropped |= {entry.vna_other for entry in entries}
        else:
            kept.append((need.entry, entries))

    records = b""
    need_record, version_record = elf.structs.Elf_Verneed, elf.structs.Elf_Vernaux
    for need, entries in kept:
        size = need_record.sizeof() + len(entries) * version_record.sizeof()
        need.vn_aux = need_record.sizeof()
        need.vn_next = 0 if need is kept[-1][0] else size
        records += need_record.build(need)
        for entry in entries:
            entry.vna_next = 0 if entry is entries[-1] else version_record.sizeof()
            records += version_record.build(entry)
    overwrite(image, needs["sh_offset"], needs["sh_size"], records)

    needs.header.sh_info = len(kept)
    header = elf["e_shoff"] + elf.get_section_index(needs.name) * elf["e_shentsize"]
    overwrite(image, header, elf["e_shentsize"], elf.structs.Elf_Shdr.build(needs.header))

    table = elf.get_section_by_name(".gnu.version")
    indices = memoryview(image)[table["sh_offset"] :][: table["sh_size"]].cast("H")
    for symbol, index in enumerate(indices):
        if index in dropped:
            indices[symbol] = UNVERSIONED
    return len(kept)


def detach(original: bytes, libraries: list[str]) -> bytes:
    elf, image = ELFFile(io.BytesIO(original)), bytearray(original)
    versioned_libraries = drop_versions(elf, image, libraries)
    dynamic = elf.get_section_by_name(".dynamic")
    records = b""
    for tag in dynamic.iter_tags():
        kind = tag.entry.d_tag
        if kind in ("DT_RPATH", "DT_RUNPATH") or (kind == "DT_NEEDED" and tag.needed in libraries):
            continue
        if kind == "DT_VERNEEDNUM":
            tag.entry.d_val = versioned_libraries
        records += elf.structs.Elf_Dyn.build(tag.entry)
    overwrite(image, dynamic["sh_offset"], dynamic["sh_size"], records)
    return bytes(image)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path)
    parser.add_argument("copy", type=Path)
    parser.add_argument("libraries", nargs="+", help="their sonames")
    arguments = parser.parse_args()
    arguments.copy.write_bytes(detach(arguments.original.read_bytes(), arguments.libraries))


if __name__ == "__main__":
    main()
