"""What is particular to AArch64: its code, and program binaries that change architectures."""

import unittest

from harness import BUILD, HOST, CommandTest

NATIVE = BUILD.parent

MIRROR = """
int triple(int);
constant int offsets[2] = {1000, 2000};
kernel void k(global int* a, global const int* input) {
  local int tile[32];
  int i = get_local_id(0);
  tile[i] = triple(input[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = tile[31 - i] + offsets[get_group_id(0)] + (int)fma(i, 0.5f, i * 0.5f);
}
"""
MIRRORED = [3 * (i ^ 31) + 1000 * (i // 32 + 1) + i % 32 for i in range(64)]


class Binaries(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.cl", MIRROR)
        self.write("triple.c", "int triple(int x) { return 3 * x; }")

    def make(self, build, file):
        self.execute(build / "bin/weft", "build", "k.cl", "-o", "k.bin", "--", file)

    def run_on(self, build, **keywords):
        host = build / "bin" / HOST.name
        return self.execute(build / "bin/weft", "run", "--", host, "k.bin", **keywords)

    def assert_runs_on(self, build):
        self.assertEqual(self.run_on(build).stdout.split()[1:], list(map(str, MIRRORED)))

    def test_the_builds_are_for_two_machines(self):
        machines = [(build / "lib/libweft.so").read_bytes()[18] for build in (NATIVE, BUILD)]
        self.assertEqual(machines, [62, 183])

    def test_one_runs_on_the_other_architecture(self):
        for maker, user in [(NATIVE, BUILD), (BUILD, NATIVE)]:
            with self.subTest(maker=maker):
                self.make(maker, "triple.c")
                self.assert_runs_on(user)

    def test_one_with_host_objects_stays_on_its_own(self):
        for target, maker, user, name in [
            ("x86_64", NATIVE, BUILD, "AArch64"),
            ("aarch64", BUILD, NATIVE, "x86-64"),
        ]:
            with self.subTest(target=target):
                self.execute("clang-22", f"--target={target}-linux-gnu", "-fPIC", "-c", "triple.c")
                self.make(maker, "triple.o")
                self.assert_runs_on(maker)
                refusal = self.execute(user / "bin/weft", "build", "k.bin", status=1).stderr
                self.assertIn(f"holds object files that are not for {name}", refusal)


class Examples(CommandTest):
    def test_those_that_are_quick_enough_to_emulate(self):
        for name, words in [("simple", "correctly"), ("ccode", "called libccode.a correctly")]:
            for starter in "run", "check":
                with self.subTest(name=name, starter=starter):
                    self.assertIn(
                        words, self.weft(starter, "--", BUILD / f"bin/weft-{name}").stdout
                    )


class Code(CommandTest):
    def body(self, statements, **variables):
        kernel = "kernel void k(global int* a, global atomic_int* flag) { %s }"
        source = self.write("k.cl", kernel % statements)
        command = ["build", source, "--emit", "asm", "--", "-cl-std=CL3.0"]
        return self.weft(*command, **variables).stdout

    def test_it_is_neon(self):
        self.assertRegex(self.body("a[get_global_id(0)] *= 1000;"), r"mul\s+v\d+\.4s")

    # qemu orders memory as its host does, so only the instructions show these.

    def test_an_update_orders_other_accesses(self):
        for statement, with_lse in [
            ("atomic_inc(a);", "ldaddal"),
            ("atomic_xchg(a, 0);", "swpal"),
            ("atomic_cmpxchg(a, 0, 1);", "casal"),
        ]:
            with self.subTest(statement=statement):
                self.assertIn(with_lse, self.body(statement, QEMU_CPU="neoverse-n1"))
                self.assertRegex(self.body(statement, QEMU_CPU="cortex-a53"), r"(?s)ldaxr.*stlxr")

    def test_loads_stores_and_fences_have_their_order(self):
        for statements, instruction in [
            ("a[get_global_id(0)] = atomic_load_explicit(flag, memory_order_acquire);", "ldar"),
            ("atomic_store_explicit(flag + get_global_id(0), 1, memory_order_release);", "stlr"),
            ("a[0] = 1; mem_fence(CLK_GLOBAL_MEM_FENCE); a[1] = 1;", r"dmb\s+ish\n"),
            ("work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);", r"dmb\s+ish\n"),
        ]:
            with self.subTest(statements=statements):
                self.assertRegex(self.body(statements), instruction)

    def test_a_group_needs_no_order_within_itself(self):
        code = self.body(
            "local int n; n = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_inc(&n);"
            "barrier(CLK_GLOBAL_MEM_FENCE); a[get_global_id(0)] = n;"
        )
        self.assertNotRegex(code, "dmb|ldadd|ldaxr")


if __name__ == "__main__":
    unittest.main()
