"""Nothing of Heddle's insides gets into a user's program, and nothing of NVIDIA's toolkit does."""

import re
import unittest

from harness import ROOT, Case

# CUDA's own names, and those by which Heddle's headers and parts reach each other.
API = re.compile(r"(__)?(cu[A-Z]|cuda[A-Z]|cublas|curand|nvrtc|heddle[A-Z_])|libnvrtc\.so")


class Boundaries(Case):
    def symbols(self, flags, path):
        table = self.succeeds(f'nm --defined-only --extern-only -j {flags} "{path}"').stdout
        # ASan gives each exported variable a companion.
        names = [name.removeprefix("__odr_asan.") for name in table.split()]
        return [name for name in names if not name.endswith(":")]

    def test_the_libraries_export_only_their_interface(self):
        checked = 0
        for path in (ROOT / "lib64").rglob("*.*"):
            start = b"" if path.is_dir() else path.read_bytes()[:16]
            if start.startswith(b"\x7fELF") or (start.startswith(b"!<arch>") and start[8:]):
                names = self.symbols("" if path.suffix == ".a" else "--dynamic", path)
                allowed = re.compile("__kmpc_") if "openmp" in path.name else API
                self.assertEqual([name for name in names if not allowed.match(name)], [], path)
                checked += bool(names)
        self.assertGreaterEqual(checked, 8)

    def test_a_header_that_heddle_lacks_is_not_taken_from_elsewhere(self):
        self.write("system/nvJitLink.h", "")
        self.environment["CPLUS_INCLUDE_PATH"] = str(self.folder / "system")
        for name in ("user.cpp", "user.cu"):
            self.write(name, "#include <nvJitLink.h>\n")
            self.fails(f"nvcc -c {name}", "Heddle does not have nvJitLink.h")
        self.fails('g++ -I"$ROOT/include" -c user.cpp', "Heddle does not have nvJitLink.h")
        del self.environment["CPLUS_INCLUDE_PATH"]
        self.prints("nvcc -Isystem -c user.cpp", "")

    def test_the_toolchain_file_beats_a_toolkit_in_the_systems_folders(self):
        libraries = ("cudart", "cublas", "cufft", "cuda")
        for name in libraries:
            self.write(f"system/lib/lib{name}.so", "")
        self.write("system/include/cuda_runtime.h", "")
        self.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.25)\nproject(user NONE)\n"
            "list(PREPEND CMAKE_SYSTEM_PREFIX_PATH ${CMAKE_SOURCE_DIR}/system)\n"
            "enable_language(C)\nfind_package(CUDAToolkit REQUIRED)\n",
        )
        self.succeeds('cmake -B out --toolchain "$ROOT/toolchain.cmake"')
        found = re.findall(
            r"^CUDA\w*(?:LIBRARY|CUDART):FILEPATH=(/.*)", self.read("out/CMakeCache.txt"), re.M
        )
        ours = [path for path in found if path.startswith(str(ROOT))]
        for name in libraries:
            self.assertRegex("\n".join(ours), rf"/lib{name}\.")
        self.assertEqual([path for path in found if str(self.folder) in path], [])

    def test_heddle_itself_was_built_without_a_toolkit(self):
        read = self.succeeds('ninja -C "$ROOT/../.." -t deps | sort -u').stdout
        headers = re.findall(
            r"^ +(.*/(?:cuda|cublas|curand|nvrtc|driver_types)\w*\.h)$", read, re.M
        )
        self.assertTrue(headers)
        self.assertEqual(
            [path for path in headers if not re.search("toolkit/|heddle/|src/|llvm|clang", path)],
            [],
        )


if __name__ == "__main__":
    unittest.main()
