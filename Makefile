# The front door. CMake does the building, in $(BUILD).
#
#   make            builds $(BUILD)/bin/heddle
#   make demo       renders a picture with a CUDA program
#   make cccl       adds Thrust, CUB and libcu++, as `make demo`, `test` and `install` do
#   make test       runs the tests; TEST_FLAGS="-R kernels" picks some
#                   SANITIZE=address,undefined or SANITIZE=thread runs them in such a build
#   make fuzz       fuzzes each parser for $(FUZZ_SECONDS) with libFuzzer, $(JOBS) at a time
#   make install    copies Heddle to $(DESTDIR)$(PREFIX), and `make uninstall` removes it
#   make package    makes a .deb and a .tar.gz in $(BUILD)
#   make bench      times kernels beside other CPU runtimes; BENCH_FLAGS=--help says how
#   make lint       checks format, clang-tidy and Python
#
# Each first installs the Debian packages that it lacks, unless INSTALL_PACKAGES=no.
comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
FUZZ_SECONDS ?= 1800
JOBS ?= $(shell nproc)
INSTALL_PACKAGES ?= yes
PREFIX ?= /usr/local

need = $(if $(filter yes,$(INSTALL_PACKAGES)),scripts/install-packages $(1),:)
configure = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(if $(has_moved),--fresh) \
    $(if $(SANITIZE),-DHEDDLE_SANITIZE=$(SANITIZE)) $(CMAKE_FLAGS)
compile = cmake --build $(BUILD) -j $(JOBS)
cccl = scripts/install-cccl $(BUILD)/lib/heddle
need_cccl = $(if $(filter yes,$(INSTALL_PACKAGES)),$(call need,cccl) && $(cccl),:)
# A variable's text as one word for the shell, with only a leading ~/ expanded.
quoted = $(subst '~/,~/',$(if $(value $(1)),'$(subst ','\'',$(value $(1)))'))
installed = $(call quoted,DESTDIR)$(call quoted,PREFIX)

.PHONY: all cccl demo test fuzz install uninstall package bench lint clean
.NOTPARALLEL:

all: $(BUILD)/build.ninja
	@$(compile)

# CMake refuses a build folder that has been moved, so that is configured afresh.
configured_in := $(shell sed -n 's/^CMAKE_CACHEFILE_DIR:INTERNAL=//p' $(BUILD)/CMakeCache.txt 2>/dev/null)
has_moved := $(and $(configured_in),$(shell [ $(call quoted,configured_in) -ef $(BUILD) ] || echo yes))
ifdef has_moved
.PHONY: $(BUILD)/build.ninja
endif

$(BUILD)/build.ninja:
	@$(call need,build run extra)
	@$(configure)

cccl: all
	@$(call need,cccl)
	@$(cccl)

# The demo itself does not use CCCL, so a failed download does not stop it.
demo: all
	@$(need_cccl) || true
	@$(BUILD)/bin/heddle run examples/demo/demo.cu -- $(BUILD)/demo.png

# Configures again, because the tests are left out of a tree that was made without their packages.
test:
	@$(call need,build run extra test package)
	@$(configure)
	@$(compile)
	@$(need_cccl) || echo "heddle: the tests of Thrust and CUB will be skipped" >&2
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error $(TEST_FLAGS)

# The usual build compiles the seeds.
fuzz: all
	@$(call need,test fuzz)
	@tests/fuzz/campaign $(BUILD) $(JOBS) $(FUZZ_SECONDS)

install: all
	@$(need_cccl) || echo "heddle: \`heddle cccl\` adds Thrust, CUB and libcu++ later" >&2
	@umask 022 && DESTDIR= cmake --install $(BUILD) --prefix $(installed) >/dev/null
	@echo heddle: installed $(installed)/bin/heddle >&2

uninstall:
	@cd $(installed) && rm -rf bin/heddle lib/heddle lib/pkgconfig/heddle-*.pc share/doc/heddle \
	    share/man/man1/heddle.1 share/bash-completion/completions/heddle \
	    share/fish/vendor_completions.d/heddle.fish share/zsh/site-functions/_heddle

package: all
	@$(call need,package)
	@scripts/package $(BUILD)

bench: all
	@$(call need,bench)
	@python3 bench/run.py --build $(BUILD) $(BENCH_FLAGS)

# clang-tidy reads the build's commands and its generated headers.
lint:
	@$(call need,build run extra test bench lint)
	@$(configure)
	@$(compile)
	@scripts/lint $(BUILD) $(JOBS)

clean:
	rm -rf $(BUILD)
