import os
import shutil
import unittest

from harness import SCALE, SIMPLE, VECTOR_PRODUCT, WEFT, CommandTest


class Cache(CommandTest):
    def build(self, *options, file="k.cl", **keywords):
        """The first kernel's name, and whether the compiler was spared."""
        result = self.weft("build", file, "--", *options, WEFT_LOG=1, **keywords)
        return result.stdout.split()[1], "compiled" not in result.stderr

    def test_the_key_covers_source_options_and_target(self):
        self.write("k.cl", "kernel void NAME() {}")
        self.assertEqual(self.build("-DNAME=a"), ("a", False))
        self.assertEqual(self.build("-DNAME=a"), ("a", True))
        self.assertEqual(self.build("-DNAME=b"), ("b", False))
        result = self.weft("build", "k.cl", "--target", "sm_80", "--", "-DNAME=a", WEFT_LOG=1)
        self.assertNotIn("found in the cache", result.stderr)
        self.write("k.cl", "kernel void c() {}")
        self.assertEqual(self.build("-DNAME=a"), ("c", False))

    def test_an_edited_header_is_noticed_whatever_its_time(self):
        self.write("k.cl", '#include "k.h"')
        for name in "ab":
            os.utime(self.write("k.h", f"kernel void {name}() {{}}"), (1, 1))
            self.assertEqual(self.build(), (name, False))
            self.assertEqual(self.build(), (name, True))

    def test_a_header_that_appears_earlier_on_the_path_is_noticed(self):
        self.write("k.cl", "#include <sub/k.h>")
        self.write("second/sub/k.h", "kernel void second() {}")
        self.assertEqual(self.build("-Ifirst", "-Isecond"), ("second", False))
        self.assertEqual(self.build("-Ifirst", "-Isecond"), ("second", True))
        self.write("first/sub/k.h", "kernel void first() {}")
        self.assertEqual(self.build("-Ifirst", "-Isecond"), ("first", False))

    def test_the_directory_counts_only_with_headers(self):
        for name in "ab":
            self.write(f"{name}/k.cl", '#include "k.h"')
            self.write(f"{name}/k.h", f"kernel void {name}() {{}}")
            self.assertEqual(self.build(cwd=name), (name, False))
        self.assertEqual(self.build(file="-", stdin=SCALE, cwd="a"), ("scale", False))
        self.assertEqual(self.build(file="-", stdin=SCALE, cwd="b"), ("scale", True))

    def test_another_build_of_weft_does_not_share_entries(self):
        root = self.install("other")
        command = [root / "bin/weft", "build", self.write("k.cl", SCALE)]
        self.execute(*command)
        self.write("other/lib/weft/new-library", "")
        self.assertNotIn("found in the cache", self.execute(*command, WEFT_LOG=1).stderr)

    def test_damaged_entries_are_rebuilt(self):
        self.write("k.cl", SCALE)
        self.build()
        for damage in (lambda data: data[:50], lambda data: data[:-9] + b"different"):
            for entry in self.cache.glob("*.weft"):
                entry.write_bytes(damage(entry.read_bytes()))
            self.assertEqual(self.build(), ("scale", False))
            self.assertEqual(self.build(), ("scale", True))

    def test_a_warm_program_needs_no_compiler(self):
        self.weft("run", "--", SIMPLE)
        log = self.weft("run", "--", SIMPLE, WEFT_LOG=1).stderr
        self.assertIn("kernel square: found in the cache", log)
        self.assertNotIn("compiled", log)

    def test_programs_run_quietly_without_a_cache(self):
        blocked = self.write("file", "") / "home"
        for variables in ({"HOME": blocked}, {"HOME": ""}, {"WEFT_CACHE": 0}):
            with self.subTest(variables=variables):
                self.assertEqual(self.weft("run", "--", SIMPLE, **variables).stderr, "")
        self.assertFalse(self.cache.exists())

    def test_programs_run_on_full_read_only_and_noexec_mounts(self):
        unshare = ["unshare", "--map-root-user", "--mount"]
        script = 'mount -t tmpfs -o "$0" none "$HOME" && "$@" && "$@"'
        (self.folder / "home").mkdir()
        if self.execute(*unshare, "sh", "-c", script, "rw", "true", status=None).returncode != 0:
            self.skipTest("this user cannot mount a file system in a namespace")
        for options in ("size=4k", "ro", "noexec"):
            with self.subTest(options=options):
                result = self.execute(*unshare, "sh", "-c", script, options, WEFT, "run", SIMPLE)
                self.assertEqual((result.stdout.count("correctly"), result.stderr), (2, ""))

    def test_info_and_clear(self):
        self.assertRegex(self.weft("cache").stdout, r"Entries +0\n")
        self.weft("build", "-", stdin=SCALE)
        info = self.weft("cache", "info", WEFT_CACHE_SIZE="3M").stdout
        self.assertIn(str(self.cache), info)
        self.assertRegex(info, r"Entries +2\nSize .* of 3 MiB")
        self.assertIn("Removed 2 entries", self.weft("cache", "clear").stdout)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_kept_files_appear_also_when_the_cache_is_warm(self):
        kept = self.folder / "kept files"
        for _ in range(2):
            self.weft("run", "--", SIMPLE, WEFT_KEEP_FILES=kept)
            self.assertIn("kernel void square", next(kept.glob("program-*.cl")).read_text())
            self.assertIn("fmul", next(kept.glob("square-*.ll")).read_text())
            self.assertRegex(next(kept.glob("square-*.s")).read_text(), VECTOR_PRODUCT)
            self.assertIn(b"square", next(kept.glob("code-*.so")).read_bytes())
            shutil.rmtree(kept)

    def test_a_compiler_that_did_not_build_the_program_is_sent_it(self):
        self.write("two.cl", "kernel void first() {}\nkernel void second() {}\n")
        self.weft("build", "two.cl", "--kernel", "first")
        log = self.weft("build", "two.cl", "--kernel", "second", WEFT_LOG=1).stderr
        self.assertRegex(log, r"two.cl: found in the cache.*\n.*kernel second: compiled")


if __name__ == "__main__":
    unittest.main()
