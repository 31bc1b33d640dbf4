"""Writes OpenCL.Mod, a raw binding for the Vishap Oberon compiler, from Khronos's CL/cl.h."""

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path

ADDRESS = "Address"
SCALARS = {"cl_int": "Int", "cl_uint": "Int", "cl_ulong": "Long", "size_t": "Size"}

# The loader's answer when no platform is installed. It is defined in cl_ext.h.
LOADER_ERRORS = {"CL_PLATFORM_NOT_FOUND_KHR": -1001}

PREAMBLE = """\
(* Generated from Khronos's CL/cl.h. Link with -lOpenCL.

   CL_DEVICE_TYPE_CPU is DeviceTypeCpu, and clGetDeviceIDs is GetDeviceIDs. Every handle, pointer
   and callback is an Address: pass SYSTEM.ADR(variable), or 0 for NULL. *)
MODULE OpenCL;
IMPORT SYSTEM;

TYPE
  Int* = SYSTEM.INT32; Long* = SYSTEM.INT64; Size* = SYSTEM.ADDRESS; Address* = SYSTEM.ADDRESS;

CONST"""


@dataclass
class Function:
    name: str
    result: str | None
    parameters: list[tuple[str, str]]  # Name and type


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def read_constants(header: str) -> dict[str, int]:
    constants: dict[str, int] = {}
    for name, text in re.findall(r"^#define[ \t]+(CL_\w+)[ \t]+(\S.*?)\s*$", header, re.M):
        if shift := re.fullmatch(r"\(1 << (\d+)\)", text):
            constants[name] = 1 << int(shift[1])
        elif re.fullmatch(r"-?\d+|0x[0-9A-Fa-f]+|\(\d+\)", text):
            constants[name] = int(text.strip("()"), 0)
        elif text in constants:
            constants[name] = constants[text]
    return constants


def read_types(header: str) -> dict[str, str]:
    types = dict(SCALARS)
    for base, name in re.findall(r"^typedef\s+([^;{]*?)\s*(\w+);", header, re.M):
        types[name] = ADDRESS if "*" in base else types.get(base, "Size")
    return types


def read_functions(header: str) -> list[Function]:
    types = read_types(header)

    def type_of(declaration: str) -> str | None:
        if "*" in declaration or "[" in declaration:
            return ADDRESS
        name = declaration.replace("const ", "").split()[0]
        return None if name == "void" else types[name]

    # A callback becomes a plain pointer, and the notes on versions go.
    header = re.sub(r"void\s*\(CL_CALLBACK\s*\*\s*(\w+)\)\s*\([^)]*\)", r"void* \1", header)
    header = re.sub(r"CL_(API|EXT)_(PREFIX|SUFFIX)\w+", "", header)
    functions = []
    pattern = r"CL_API_ENTRY\s+([^;]*?)\s*CL_API_CALL\s+(cl\w+)\(([^)]*)\)"
    for result, name, listed in re.findall(pattern, header):
        parameters = [
            (re.findall(r"\w+", declaration)[-1], kind)
            for declaration in listed.split(",")
            if (kind := type_of(declaration))
        ]
        functions.append(Function(name, type_of(result), parameters))
    return functions


def procedures(function: Function) -> str:
    """A macro that calls C, and a procedure round it, so that clients need no C header."""
    names = [name[0] + camel_case(name)[1:] for name, _ in function.parameters]
    kinds = [kind for _, kind in function.parameters]
    heading = "(" + "; ".join(map("{}: {}".format, names, kinds)) + ")"
    heading += f": {function.result}" if function.result else ""
    # The macro's parameters are short, since a string holds only 255 characters.
    letters = [chr(ord("a") + index) for index in range(len(names))]
    short = "(" + "; ".join(map("{}: {}".format, letters, kinds)) + ")"
    short += f": {function.result}" if function.result else ""
    arguments = [
        f"(void*){letter}" if kind == ADDRESS else letter
        for letter, kind in zip(letters, kinds, strict=True)
    ]
    cast = "(ADDRESS)" if function.result == ADDRESS else ""
    own = function.name.removeprefix("cl")
    return (
        f'PROCEDURE -{function.name}{short} "{cast}{function.name}({", ".join(arguments)})";\n'
        f"PROCEDURE {own}*{heading};\n"
        f"BEGIN {'RETURN ' if function.result else ''}{function.name}({', '.join(names)})\n"
        f"END {own};\n"
    )


def error_names(errors: dict[str, int]) -> str:
    tests = "".join(
        f'  ELSIF code = {code} THEN COPY("{name}", name)\n' for name, code in errors.items()
    )
    return (
        "PROCEDURE ErrorName*(code: Int; VAR name: ARRAY OF CHAR);\nBEGIN\n"
        f'{tests.replace("ELSIF", "IF", 1)}  ELSE COPY("an unknown error", name)\n  END\n'
        "END ErrorName;\n"
    )


def generate(header: str) -> str:
    errors = read_constants(header.partition("/* Error Codes */")[2].partition("/* cl_bool")[0])
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    constants = read_constants(header) | LOADER_ERRORS
    functions = read_functions(header)
    if not errors or not functions:
        raise ValueError("it has no error codes or no functions, so it is not CL/cl.h")
    values = {camel_case(name[3:]): value for name, value in constants.items()}
    # voc's symbol files cut constants to 32 signed bits, so larger ones are read-only variables.
    large = {name: value for name, value in values.items() if value >= 2**31}
    lines = [PREAMBLE]
    lines += [f"  {name}* = {value};" for name, value in values.items() if name not in large]
    lines += ["VAR", *(f"  {name}-: Long;" for name in large)]
    lines += [
        "",
        # voc writes these in the order of their names, and the header must come last.
        "PROCEDURE -version '#define CL_TARGET_OPENCL_VERSION 300';",
        "PROCEDURE -quiet '#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"';",
        "PROCEDURE -oldest '#define CL_USE_DEPRECATED_OPENCL_1_0_APIS';",
        "PROCEDURE -withHeader '#include <CL/cl.h>';\n",
    ]
    lines += map(procedures, functions)
    lines += [error_names(errors | LOADER_ERRORS), "BEGIN"]
    lines += [f"  {name} := {value};" for name, value in large.items()]
    return "\n".join([*lines, "END OpenCL.\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, default=Path("/usr/include/CL/cl.h"))
    parser.add_argument("-o", "--output", type=Path, default=Path("OpenCL.Mod"))
    arguments = parser.parse_args()
    try:
        arguments.output.write_text(generate(arguments.header.read_text(encoding="utf-8-sig")))
    except OSError as error:
        sys.exit(str(error))
    except (KeyError, ValueError) as error:
        sys.exit(f"cannot translate {arguments.header}: {error}")


if __name__ == "__main__":
    main()
