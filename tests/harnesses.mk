# The programs that test Tenfold from outside: fuzzers, failing allocations and ThreadSanitizer.

# Fails each allocation in turn. Its arenas ask for every block on its own, as the fuzzers' do.
STARVED := $(filter-out $(BUILD)/src/cli/% $(BUILD)/src/base/arena.o,$(OBJECTS))
$(BUILD)/starve: $(BUILD)/tests/faults/starve.o src/base/arena.c $(STARVED)
	$(CC) $(COMPILE) -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION $(CFLAGS) $(LDFLAGS) \
		-Wl,--as-needed,--wrap=memory_acquire -o $@ $^ $(LIBRARIES)
test: $(BUILD)/starve
test: export TENFOLD_STARVE := $(abspath $(BUILD)/starve)

# ThreadSanitizer. It needs clang, whose OpenMP tells it of barriers through Archer (libomp-dev).
test-threads:
	$(MAKE) CC=clang BUILD=build/threads PROGRAM=build/threads/tenfold \
		CFLAGS='-O1 -g1 -fsanitize=thread'
	TSAN_OPTIONS='halt_on_error=1 ignore_noninstrumented_modules=1' OMP_NUM_THREADS=3 \
		OMP_TOOL_LIBRARIES=$$(clang -print-resource-dir)/../../libarcher.so \
		tests/run build/threads/tenfold tests/faults/threads_test.lua \
		$(patsubst %,tests/resample/%_test.lua,assess bootstrap choose compare)

# make fuzz HARNESS=table SECONDS=600. It needs clang. Finds are left in build/fuzz.
HARNESS ?= table
SECONDS ?= 60
FUZZ_FLAGS := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=fuzzer-no-link,address,undefined
FUZZED_table := base linalg frame
FUZZED_formula := base linalg frame expr formula
FUZZED_syntax := base syntax
FUZZED := $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(FUZZED_$(HARNESS):%=src/%/*.c)))

$(BUILD)/fuzz-$(HARNESS): $(BUILD)/tests/fuzz/$(HARNESS).o $(FUZZED) $(BUILD)/embedded_files.o
	$(CC) -fopenmp $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

build/fuzz/corpus-$(HARNESS): | $(PROGRAM)
	mkdir -p $@
	./$(PROGRAM) tests/fuzz/seeds.lua $(HARNESS) $@ $(wildcard tests/*/*_test.lua man/*.md)

fuzz: build/fuzz/corpus-$(HARNESS)
	$(MAKE) CC=clang BUILD=build/fuzz CFLAGS='$(FUZZ_FLAGS)' build/fuzz/fuzz-$(HARNESS)
	build/fuzz/fuzz-$(HARNESS) $< -max_total_time=$(SECONDS) -max_len=2048 -timeout=120 \
		-artifact_prefix=build/fuzz/$(HARNESS)- \
		$(addprefix -dict=,$(wildcard tests/fuzz/$(HARNESS).dict))

.PHONY: test-threads fuzz
-include $(wildcard $(BUILD)/tests/*/*.d)
