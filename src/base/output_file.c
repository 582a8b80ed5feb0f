#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_DRAFT_NAMES = 1000 };

struct OutputFile {
    FILE *stream;
    char path[PATH_MAX];   /* as the user gave it */
    char target[PATH_MAX]; /* after following links */
    char draft[PATH_MAX];  /* empty unless a draft exists */
};

static bool is_standard(const FILE *stream) {
    return stream == stdout || stream == stderr;
}

static void discard(void *object) {
    OutputFile *file = object;
    if (file->stream && !is_standard(file->stream)) fclose(file->stream);
    if (*file->draft) unlink(file->draft);
}

static bool refuse(Task *task, const OutputFile *file) {
    return fail(task, "cannot write '%.300s': %s", file->path, strerror(errno));
}

/* Replaces the last part of `path` by `name`, or all of it if `name` is absolute. */
static bool set_last_part(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && *name != '/' ? (size_t)(slash + 1 - path) : 0;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

/* Unlike realpath(), this follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX]) {
    char link[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        const ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
        if (!set_last_part(path, link)) return false;
    }
    errno = ELOOP;
    return false;
}

/* Unlike mkstemp(), this lets the umask and the folder decide a new file's permissions. */
static FILE *create_draft(OutputFile *file) {
    char draft[PATH_MAX], name[64];
    for (int i = 0; i < MOST_DRAFT_NAMES; i++) {
        snprintf(name, sizeof name, ".tenfold-%ld-%d", (long)getpid(), i);
        if (!set_last_part(memcpy(draft, file->target, sizeof draft), name)) return NULL;
        FILE *stream = fopen(draft, "wbxe");
        if (stream) memcpy(file->draft, draft, sizeof draft);
        if (stream || errno != EEXIST) return stream;
    }
    return NULL;
}

/* Only root may give a file away, and some file systems have no permissions, so this may do less
 * than it asks. A group that cannot be kept must not pass its rights to another. */
static void copy_permissions(int descriptor, const struct stat *old) {
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

static bool is_open_as(FILE *stream, const struct stat *status) {
    struct stat other;
    return fstat(fileno(stream), &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

static FILE *open_stream(OutputFile *file) {
    if (strcmp(file->path, "-") == 0) return stdout;
    struct stat old;
    const bool exists = stat(file->path, &old) == 0;
    if (exists && is_open_as(stdout, &old)) return stdout;
    if (exists && is_open_as(stderr, &old)) return stderr;
    if (!*file->path || (exists && !S_ISREG(old.st_mode))) return fopen(file->path, "wbe");
    if (exists && access(file->path, W_OK) != 0) return NULL;
    FILE *stream = follow_links(file->target) ? create_draft(file) : NULL;
    if (stream && exists) copy_permissions(fileno(stream), &old);
    return stream;
}

OutputFile *output_open(Task *task, const char *path) {
    OutputFile *file = failed(task) ? NULL : object_new(task, 1, sizeof *file, discard);
    if (!file) return NULL;
    *file = (OutputFile){0};
    if (set_last_part(file->path, path) && set_last_part(file->target, path))
        file->stream = open_stream(file);
    return file->stream || refuse(task, file) ? file : NULL;
}

bool output_write(Task *task, OutputFile *file, const void *bytes, size_t size) {
    return !size || fwrite(bytes, 1, size, file->stream) == size || refuse(task, file);
}

bool output_commit(Task *task, OutputFile *file) {
    if (failed(task)) return false;
    FILE *stream = file->stream;
    file->stream = NULL;
    if ((is_standard(stream) ? fflush(stream) : fclose(stream)) != 0) return refuse(task, file);
    if (*file->draft && rename(file->draft, file->target) != 0) return refuse(task, file);
    *file->draft = '\0';
    return true;
}

bool write_whole_file(Task *task, const char *path, const void *bytes, size_t size) {
    OutputFile *file = output_open(task, path);
    return file && output_write(task, file, bytes, size) && output_commit(task, file);
}
