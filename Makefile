VERSION := 0.1.0
PREFIX ?= /usr/local
MANUAL = $(DESTDIR)$(PREFIX)/share/man
DOCUMENTS = $(DESTDIR)$(PREFIX)/share/doc/tenfold
BUILD ?= build/release
PROGRAM ?= tenfold
CFLAGS ?= -O2 -g

PACKAGES := lua5.4 readline lapacke openblas libRmath libutf8proc cairo fontconfig lowdown zlib
# Other projects' headers are system headers, so that their warnings are not ours.
INCLUDES := -Isrc $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(PACKAGES)))
DEFINES := -D_GNU_SOURCE -DTENFOLD_VERSION='"$(VERSION)"' $(shell grep -qs lowdown_opts_term \
	"$$(pkg-config --variable=includedir lowdown)/lowdown.h" && echo -DHAVE_LOWDOWN_OPTS_TERM)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers
COMPILE := -std=c11 -fopenmp -fvisibility=hidden -fno-math-errno -fno-trapping-math \
	$(INCLUDES) $(DEFINES) $(WARNINGS)
LIBRARIES := $(shell pkg-config --libs $(PACKAGES)) -lreadstat -lm

SOURCES := $(wildcard src/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
EMBEDDED := $(sort $(shell find lib -type f) $(wildcard man/*.md))

$(PROGRAM): $(OBJECTS)
	$(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(COMPILE) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The folders are prerequisites too, so that removing a file rebuilds the table.
$(BUILD)/embedded_files.o: $(EMBEDDED) $(shell find lib man -type d) scripts/embed
	@mkdir -p $(@D)
	@scripts/embed $(EMBEDDED) >$(@:.o=.c)
	$(CC) $(COMPILE) -c -o $@ $(@:.o=.c)

test: $(PROGRAM)
	tests/run ./$(PROGRAM)

SANITIZED := BUILD=build/sanitized PROGRAM=build/sanitized/tenfold CFLAGS='-O1 -g1 \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer'
sanitized:
	$(MAKE) $(SANITIZED)

test-sanitized:
	$(MAKE) $(SANITIZED) test

lint: $(PROGRAM)
	scripts/lint $(COMPILE)

install: $(PROGRAM)
	install -D -m 755 $(PROGRAM) "$(DESTDIR)$(PREFIX)/bin/tenfold"
	install -d "$(MANUAL)/man1" "$(MANUAL)/man7"
	$(abspath $(PROGRAM)) --man "$(MANUAL)"
	install -d "$(DOCUMENTS)"
	cp -R README.md LICENSE examples "$(DOCUMENTS)"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/tenfold" "$(MANUAL)/man1/tenfold.1" "$(MANUAL)"/man7/tenfold-*.7
	rm -rf "$(DOCUMENTS)"

# It needs no git, so an unpacked tarball can make another.
dist:
	tar --owner=0 --group=0 --sort=name --transform 's,^,tenfold-$(VERSION)/,' \
		-czf tenfold-$(VERSION).tar.gz Makefile README.md CHANGELOG.md LICENSE \
		examples lib man scripts src tests .ci .clang-* .gitignore .luacheckrc .luarc.json .stylua.toml

include tests/harnesses.mk

clean:
	rm -rf build tenfold tenfold-*.tar.gz

.PHONY: lint install uninstall dist test sanitized test-sanitized clean
.DELETE_ON_ERROR:
-include $(OBJECTS:.o=.d)
