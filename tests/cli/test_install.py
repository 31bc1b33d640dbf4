"""cmake --install, and the ways in which another project gets the C++ layer."""

import os
import re
import shlex
import unittest

from harness import BUILD, ROOT, CommandTest

PROGRAM = re.search(r"```cpp\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(user CXX)
{}
add_executable(user user.cpp)
target_link_libraries(user PRIVATE weft::weft)
"""


class Installed(CommandTest):
    def install_at(self, name):
        self.execute("cmake", "--install", BUILD, "--prefix", name)
        return self.folder / name

    def build_project(self, getting_weft, *options):
        self.write("user/user.cpp", PROGRAM)
        self.write("user/CMakeLists.txt", PROJECT.format(getting_weft))
        self.execute("cmake", "-G", "Ninja", "-S", "user", "-B", "out", *options)
        self.execute("cmake", "--build", "out")
        self.assertEqual(self.weft("run", "--", "out/user").stdout, "11\n22\n33\n")

    def test_a_prefix_gets_a_working_platform(self):
        prefix = self.install_at("my prefix")
        vendors = prefix / "etc/OpenCL/vendors"
        self.assertEqual((vendors / "weft.icd").read_text(), f"{prefix}/lib/libweft.so\n")
        result = self.execute(prefix / "bin/weft-simple", OCL_ICD_VENDORS=vendors)
        self.assertIn("correctly", result.stdout)

    def test_find_package(self):
        prefix = self.install_at("my prefix")
        self.build_project("find_package(weft 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_pkg_config(self):
        path = self.install_at("prefix") / "share/pkgconfig"
        flags = self.execute(
            "pkg-config", "--cflags", "--libs", "weft", PKG_CONFIG_PATH=path
        ).stdout
        self.execute("c++", "-std=c++20", self.write("user.cpp", PROGRAM), *shlex.split(flags))
        self.assertEqual(self.weft("run", "--", "./a.out").stdout, "11\n22\n33\n")

    def test_fetch_content_needs_no_llvm(self):
        fetch = f"""include(FetchContent)
            FetchContent_Declare(weft SOURCE_DIR [[{ROOT}]])
            FetchContent_MakeAvailable(weft)"""
        self.build_project(fetch)
        self.assertNotIn("LLVM_DIR", (self.folder / "out/CMakeCache.txt").read_text())


class Help(CommandTest):
    def commands(self):
        return re.findall(r"^  ([a-z]+) ", self.weft("--help").stdout, re.M)

    def complete(self, *words):
        script = (
            'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
            '_weft "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        )
        path = f"{BUILD / 'bin'}:{os.environ['PATH']}"
        file = ROOT / "packaging/completion.bash"
        return self.execute("bash", "-c", script, file, "weft", *words, PATH=path).stdout.split()

    def test_completion(self):
        self.assertEqual(self.complete(""), ["--help", "--version", *self.commands()])
        self.assertEqual(self.complete("build", "--e"), ["--emit"])
        self.assertEqual(self.complete("build", "--emit", "a"), ["asm"])
        self.assertEqual(self.complete("check", "--", "ls", "--"), [])

    def test_the_manual_page_has_every_command_and_option(self):
        page = (ROOT / "packaging/weft.1").read_text().replace("\\-", "-")
        self.assertIn("doctor", self.commands())
        for command in self.commands():
            self.assertRegex(page, rf'\n\.B[IR] "?{command}\b')
            for option in re.findall(r"--[a-z-]+", self.weft(command, "--help").stdout):
                self.assertIn(option, page)


if __name__ == "__main__":
    unittest.main()
