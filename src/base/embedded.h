/* The files of lib/ and man/, built into the program by scripts/embed. */
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *path; /* from the project's root: "lib/print/model.lua" */
    const char *text; /* followed by a zero byte */
    size_t size;
} EmbeddedFile;

/* Sorted by path, and ended by an entry whose path is NULL. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const EmbeddedFile *embedded_file(const char *path);
