"""What `make install` and `make package` give works anywhere, with nothing of the build."""

import os
import re
import shutil
import unittest

from harness import HERE, ROOT, Case, program

SOURCE = HERE.parent.parent
BUILD = ROOT.parent.parent
MAKE = 'make -s -C "$SOURCE" -o all BUILD="$BUILD" INSTALL_PACKAGES=no'

# A program that found no driver in the moved tree would quietly take the build's.
NAME_THE_DRIVER = r"""
#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>
static void name_the_driver(void) {
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "libheddle-cpu") && strstr(line, "r-x")) fputs(strchr(line, '/'), stdout);
}
"""
LOAD_BY_NAME = """
import ctypes
cuda, handle = ctypes.CDLL("libcuda.so.1"), lambda: ctypes.c_void_p()
context, module, kernel = handle(), handle(), handle()
assert not cuda.cuInit(0) and not cuda.cuCtxCreate_v2(ctypes.byref(context), 0, 0)
assert not cuda.cuModuleLoad(ctypes.byref(module), b"greet.ptx")
assert not cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"greet")
assert not cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, None, None)
assert not cuda.cuCtxSynchronize()
"""


class Trees(Case):
    def setUp(self):
        super().setUp()
        self.environment |= {"SOURCE": str(SOURCE), "BUILD": str(BUILD), "PATH": os.environ["PATH"]}
        for name in ("MAKEFLAGS", "MAKELEVEL"):
            self.environment.pop(name, None)
        top = NAME_THE_DRIVER + "struct Last { ~Last() { name_the_driver(); } } last;"
        self.write("probe.cu", program("*out = 7;", top))
        self.write("greet.cu", 'extern "C" __global__ void greet() { printf("hello\\n"); }')
        self.write("load.py", LOAD_BY_NAME)

    def use(self, prefix):
        """Moves the tree to a path with spaces, and returns where its CPU driver is."""
        moved = (self.folder / prefix).rename(self.folder / "moved to here").resolve()
        self.environment["PATH"] = f"{moved}/bin:{os.environ['PATH']}"
        self.prints("heddle root", f"{moved}/lib/heddle\n")
        return f"{moved}/lib/heddle/lib64/libheddle-cpu.so\n"

    def listing(self, prefix):
        top = self.folder / prefix
        return {str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir()}

    def test_an_installed_tree_does_the_main_job(self):
        self.succeeds(f'umask 077; {MAKE} install PREFIX="$PWD/first"')
        self.prints("find first ! -type l \\( ! -perm -o+r -o -perm /go+w \\)", "")
        self.prints("find first -xtype l -o -lname '/*'", "")
        self.prints('! grep -rlIF -e "$BUILD/" -e "$SOURCE/toolkit" -e "$PWD/first" first', "")
        driver = self.use("first")
        self.prints("heddle run probe.cu", f"7\n{driver}")
        self.prints("heddle cc probe.cu -o probe && env -u PATH ./probe", f"7\n{driver}")
        self.prints("heddle exec nvcc -ptx greet.cu && heddle exec python3 load.py", "hello\n")

        self.assertIn("st.global", self.succeeds("heddle view probe.cu").stdout)
        self.assertEqual(
            self.succeeds("heddle check probe.cu --suppress leak").stdout, f"7\n{driver}"
        )
        self.assertIn("probe", self.succeeds("heddle profile probe.cu 2>&1").stdout)
        self.assertIn("thread", self.succeeds("heddle debug -batch -ex 'help cuda' ./probe").stdout)

        self.write("host.c", NAME_THE_DRIVER + "int main() { cudaFree(0); name_the_driver(); }")
        self.environment["PKG_CONFIG_PATH"] = f"{self.folder}/moved to here/lib/pkgconfig"
        for flags in (
            """'-I"$(heddle root)/include" -L"$(heddle root)/lib64" -lcudart'""",
            '"$(pkg-config --cflags --libs heddle-cudart)"',
            '"$(heddle exec pkg-config --cflags --libs cudart-12.8)"',
        ):
            self.prints(f"eval gcc host.c -o host {flags} && env -u PATH ./host", driver)

        self.succeeds("heddle init project && cp probe.cu project/main.cu")
        self.succeeds("cd project && cmake --preset release && cmake --build --preset release")
        self.prints("project/build/release/project", f"7\n{driver}")

        if (ROOT / "include/thrust").exists():
            body = "*out = thrust::plus<int>()(3, 4);"
            self.write("thrust.cu", program(body, "#include <thrust/functional.h>"))
            self.prints("heddle run -no-pch thrust.cu", "7\n")

        shutil.copytree(self.folder / "moved to here", self.folder / "links followed")
        self.prints("'links followed/bin/heddle' exec python3 load.py", "hello\n")

    def test_uninstall_removes_all_that_install_staged(self):
        places = """DESTDIR="$PWD/stage" PREFIX='/it'\\''s  $(touch made)'"""
        self.write("stage/it's  $(touch made)/bin/other", "")
        self.succeeds(f"{MAKE} install {places}")
        self.assertIn("it's  $(touch made)/share/man/man1/heddle.1", self.listing("stage"))
        self.succeeds(f"{MAKE} uninstall {places}")
        self.assertEqual(self.listing("stage"), {"it's  $(touch made)/bin/other"})

    def test_packages(self):
        result = self.shell('"$SOURCE/scripts/package" "$BUILD" .')
        self.succeeds("tar xf heddle-*.tar.gz && mv heddle-*/ tar")
        self.assertIn("clang-22", self.succeeds("cat tar/INSTALL; rm tar/INSTALL").stdout)
        files = self.listing("tar")
        self.assertFalse([name for name in files if "thrust" in name or "share/cccl" in name])
        driver = self.use("tar")
        self.prints("heddle run -no-pch probe.cu", f"7\n{driver}")
        self.write("thrust.cu", "#include <thrust/sort.h>\n")
        self.fails("heddle cc -no-pch -ptx thrust.cu", "run `heddle cccl`")
        self.fails("PIP_NO_INDEX=1 PIP_FIND_LINKS= heddle cccl", "could not download")

        llvm = re.search("LLVM_CONFIG:FILEPATH=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
        if self.shell(f'command -v dpkg-shlibdeps && dpkg -S "{llvm}"').returncode:
            self.assertIn("no .deb was made", result.stderr)
            return
        self.assertEqual(result.returncode, 0, result.stderr)
        depends = self.succeeds("dpkg-deb --field heddle_*.deb Depends").stdout
        needed = {"libc6", "libllvm22", "libclang-cpp22", "libexpat1", "clang-22", "g++"}
        self.assertLessEqual(needed, set(re.findall(r"(?:^|, )([^ ,\n]+)", depends)))
        self.assertNotIn("-dev", depends)
        self.succeeds(
            "dpkg-deb --raw-extract heddle_*.deb deb && cd deb && md5sum -c DEBIAN/md5sums"
        )
        self.assertEqual(len(self.listing("deb/usr")), len(files))
        self.prints(
            "diff -r deb/usr/lib moved*/lib && cmp deb/usr/bin/heddle moved*/bin/heddle", ""
        )


if __name__ == "__main__":
    unittest.main()
