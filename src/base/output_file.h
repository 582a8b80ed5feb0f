/* Writing a file so that the old one stands until the new one is complete.
 *
 * The bytes go to a hidden file beside the target, which takes the target's place and permissions
 * at the end. A symbolic link is followed. "-" is standard output, and it, devices and pipes are
 * written directly. */
#pragma once

#include "base/task.h"

/* An object (base/task.h). If it goes before output_commit(), so does what was written. */
typedef struct OutputFile OutputFile;

OutputFile *output_open(Task *task, const char *path);
bool output_write(Task *task, OutputFile *file, const void *bytes, size_t size);
/* Does nothing if the task has failed. */
bool output_commit(Task *task, OutputFile *file);

/* All three steps. */
bool write_whole_file(Task *task, const char *path, const void *bytes, size_t size);
