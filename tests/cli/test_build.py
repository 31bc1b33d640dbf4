import unittest

from harness import SCALE, VECTOR_PRODUCT, CommandTest


class Build(CommandTest):
    def test_reports_on_each_kernel(self):
        self.write(
            "k.cl",
            SCALE + "kernel void shuffle_up(global int* a, global const int* b, global int* c) {\n"
            "  local int tile[256];\n"
            "  int i = get_global_id(0);\n"
            "  tile[get_local_id(0)] = a[b[i]];\n"
            "  barrier(CLK_LOCAL_MEM_FENCE);\n"
            "  c[b[i]] = tile[3];\n"
            "}\n",
        )
        scale, shuffle = self.weft("build", "k.cl").stdout.split("kernel ")[1:]
        self.assertRegex(scale, r"^scale .*\n +width +\d+ work-items\n +local memory +0 B\n")
        self.assertNotRegex(scale, "gather|scatter|no lanes")
        self.assertRegex(shuffle, r"local memory +1 KiB")
        self.assertRegex(shuffle, r"k\.cl:5: gather")
        self.assertRegex(shuffle, r"k\.cl:7: scatter")

    def test_the_report_says_why_a_kernel_has_no_lanes(self):
        whole = "global float16* v = (global float16*)a; v[i] = v[i] * v[i] / 3 + 1;"
        shared = (
            "local int t[2]; t[get_local_id(0)] = i; barrier(CLK_LOCAL_MEM_FENCE); b[i] = t[n];"
        )
        for reason, size, body in [
            ("own vectors", "64", whole),
            ("loop is vectorised", "64", "for (int j = 0; j < n; ++j) b[i * n + j] += 3;"),
            ("expected to be faster", "64", "atomic_inc(b + (int)a[i]);"),
            ("too few work-items", "2", shared),
        ]:
            with self.subTest(reason):
                self.write(
                    "k.cl",
                    "kernel void k(global float* a, global int* b, int n) {"
                    f"int i = get_global_id(0); {body} }}",
                )
                report = self.weft("build", "k.cl", "--local-size", size).stdout
                self.assertRegex(report, r"width +1 work-item\n")
                self.assertRegex(report, f"no lanes: .*{reason}")

    def test_the_report_follows_the_dimension_that_a_launch_would(self):
        self.write(
            "k.cl",
            "kernel void k(global float* out, global const float* in, int n) {\n"
            "  int at = get_global_id(0) * n + get_global_id(1);\n"
            "  out[at] = exp(in[at]);\n"
            "}\n",
        )
        self.assertNotRegex(self.weft("build", "k.cl").stdout, "gather|scatter")

    def test_an_error_has_file_line_and_column_and_keeps_the_old_output(self):
        self.write("src/k.cl", "kernel void k() {\n  missing = 1;\n}\n")
        output = self.write("k.bin", "earlier")
        result = self.weft("build", "src/k.cl", "-o", "k.bin", status=1)
        self.assertIn("src/k.cl:2:3: error", result.stderr)
        self.assertEqual(output.read_text(), "earlier")

    def test_emits_to_a_file_or_alone_on_stdout(self):
        self.write("k.cl", SCALE)
        for emit, target, expected in [
            ("ir", "cpu", "fmul"),
            ("asm", "cpu", VECTOR_PRODUCT),
            ("asm", "sm_90", r"\.target sm_90"),
        ]:
            with self.subTest(emit=emit, target=target):
                command = ["build", "k.cl", "--emit", emit, "--target", target]
                listing = self.weft(*command).stdout
                self.assertRegex(listing, expected)
                self.assertNotIn("private memory", listing)
                self.assertIn("private memory", self.weft(*command, "-o", "out").stdout)
                self.assertEqual((self.folder / "out").read_text(), listing)

    def test_a_gpu_calls_c_source_but_no_library(self):
        self.write("k.cl", "int twice(int); kernel void k(global int* a) { *a = twice(*a); }")
        self.write("twice.c", "int twice(int x) { return x * 12345; }")
        self.execute("c++", "-xc", "-c", "-fPIC", "twice.c")
        command = ["build", "k.cl", "--emit", "asm", "--target", "sm_90", "--"]
        self.assertIn("12345", self.weft(*command, "twice.c").stdout)
        self.assertIn("only the CPU can run", self.weft(*command, "twice.o", status=1).stderr)

    def test_reads_its_own_binary_on_another_target(self):
        self.weft("build", "-", "-o", "k.bin", stdin=SCALE)
        self.assertIn("kernel scale", self.weft("build", "k.bin", WEFT_CPU="sse4").stdout)
        self.write("short.bin", (self.folder / "k.bin").read_bytes()[:-1])
        self.assertIn("truncated", self.weft("build", "short.bin", status=1).stderr)

    def test_options_and_paths_arrive_as_they_were_typed(self):
        for folder in ["a b", "-dash", 'it\'s "quoted"', "back\\slash", "$(x);é"]:
            with self.subTest(folder=folder):
                self.write(f"{folder}/name.h", "#define NAME from_header\n")
                self.write("k.cl", '#include "name.h"\nkernel void NAME(PARAMETERS) {}\n')
                options = ["-I", folder, "-DPARAMETERS=global int* a"]
                self.assertIn("from_header", self.weft("build", "k.cl", "--", *options).stdout)

    def test_finds_a_header_beside_the_source(self):
        self.write("src/scale.h", SCALE)
        self.write("src/k.cl", '#include "scale.h"\n')
        self.assertIn("kernel scale", self.weft("build", "src/k.cl").stdout)

    def test_a_file_from_windows_gives_the_same_code(self):
        clean = "// größe\n#define TWO \\\n 2\nkernel void k(global int* a) { *a = TWO; }\n"
        listings = set()
        for encoding in ("utf-8", "utf-8-sig", "latin-1"):
            for line_end in ("\n", "\r\n"):
                self.write("k.cl", clean.replace("\n", line_end).encode(encoding))
                result = self.weft("build", "k.cl", "--emit", "asm")
                listings.add(result.stdout + result.stderr)
        self.assertEqual(len(listings), 1)

    def test_wrong_arguments_are_explained(self):
        source = self.write("k.cl", SCALE)
        for arguments, status, message in [
            (["absent.cl"], 1, "'absent.cl': No such file"),
            (["."], 1, "Is a directory"),
            (["/dev/zero"], 1, "limit of 64 MiB"),
            (["k.cl", "-o", "./k.cl"], 1, "overwrite the source"),
            (["k.cl", "-o", "no/folder"], 1, "cannot write 'no/folder'"),
            (["k.cl", "--kernel", "other"], 1, "the file has: scale"),
            (["k.cl", "--target", "sm_50"], 1, "sm_70 and later"),
            (["k.cl", "--local-size", "64,0"], 1, "--local-size accepts"),
            (["k.cl", "--local-size", "1,1,1,1"], 1, "--local-size accepts"),
            (["k.cl", "--", "-no-such-option"], 1, "-no-such-option"),
            (["k.cl", "--emit", "exe"], 2, "binary,ir,asm"),
            ([], 2, "FILE is required"),
        ]:
            with self.subTest(arguments=arguments):
                self.assertIn(message, self.weft("build", *arguments, status=status).stderr)
        self.assertEqual(source.read_text(), SCALE)


class Limits(CommandTest):
    def fail_to_build(self, source, **variables):
        return self.weft("build", "-", stdin=source, status=1, **variables).stderr

    @staticmethod
    def doubling(text):
        lines = [f"#define A{i} A{i - 1} A{i - 1}\n" for i in range(1, 51)]
        return f"#define A0 {text}\n" + "".join(lines)

    def test_time(self):
        log = self.fail_to_build(self.doubling("") + "A50", WEFT_BUILD_SECONDS=1)
        self.assertIn("its limit is 1 s, which WEFT_BUILD_SECONDS sets", log)

    def test_memory(self):
        source = self.doubling("1,") + "constant int a[] = {A28};"
        log = self.fail_to_build(source, WEFT_BUILD_MEMORY="64M")
        self.assertIn("its limit is 64 MiB, which WEFT_BUILD_MEMORY sets", log)

    def test_stack(self):
        source = "kernel void k(global int* a) { *a = " + "~" * 2_000_000 + "*a; }"
        self.assertIn("nested too deeply", self.fail_to_build(source))

    def test_a_long_expression_is_within_them(self):
        source = "kernel void k(global int* a, int x) { *a = x" + " + x" * 20_000 + "; }"
        self.assertIn("kernel k", self.weft("build", "-", stdin=source).stdout)

    def test_a_missing_compiler_is_named(self):
        root = self.install("broken")
        (root / "lib/weft/weft-compiler").unlink()
        log = self.execute(root / "bin/weft", "build", "-", stdin=SCALE, status=1).stderr
        self.assertIn(f"cannot start {root}/lib/weft/weft-compiler: No such file", log)


if __name__ == "__main__":
    unittest.main()
