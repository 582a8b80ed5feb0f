#include "frame/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/progress.h"
#include "frame/short_numbers.h"

enum { PIECE = 1 << 16, GZIP_FORMAT = 16 + MAX_WBITS };

static void source_finalize(void *object) {
    const Source *source = object;
    release(source->owned);
    if (source->descriptor >= 0) close(source->descriptor);
}

Source *source_of_bytes(Task *task, const char *bytes, size_t size) {
    Source *source = object_new(task, 1, sizeof *source, source_finalize);
    if (source) *source = (Source){.size = size, .bytes = bytes, .descriptor = -1};
    return source;
}

/* Where the next PIECE bytes of a source that is being filled may go. */
static char *room_for_piece(Task *task, Source *source, size_t *capacity) {
    if (!keep_going(task)) return NULL;
    if (source->size + PIECE > *capacity) {
        const Arena mark = task_mark(task);
        *capacity = 2 * source->size + PIECE;
        char *larger = retain(object_new(task, *capacity, 1, NULL));
        task_rewind(task, mark);
        if (!larger) return NULL;
        if (source->size) memcpy(larger, source->owned, source->size);
        release(source->owned);
        source->bytes = source->owned = larger;
    }
    return source->owned + source->size;
}

/* Standard input is read through stdio, which may hold bytes that Lua has not taken yet. */
static ssize_t read_piece(const Source *source, char *buffer) {
    if (source->descriptor >= 0) return read(source->descriptor, buffer, PIECE);
    if (feof(stdin)) return 0;
    const size_t count = fread(buffer, 1, PIECE, stdin);
    return count || feof(stdin) ? (ssize_t)count : -1;
}

static bool read_to_end(Task *task, Source *source) {
    size_t capacity = 0;
    for (char *room; (room = room_for_piece(task, source, &capacity));) {
        const ssize_t count = read_piece(source, room);
        if (count == 0) return true;
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) source->size += (size_t)count;
    }
    return false;
}

static bool open_bytes(Task *task, Source *source, const char *path) {
    if (strcmp(path, "-") == 0) {
        const bool whole = read_to_end(task, source);
        clearerr(stdin);
        return whole;
    }
    struct stat status;
    source->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0) return false;
    if (S_ISREG(status.st_mode)) source->size = (size_t)status.st_size;
    return source->size || read_to_end(task, source);
}

Source *source_open(Task *task, const char *path) {
    Source *source = source_of_bytes(task, NULL, 0);
    if (!source || open_bytes(task, source, path)) return source;
    const char *hint = strstr(path, "://") ? " (download the file first)" : "";
    fail(task, "cannot read '%.300s': %s%s", path, strerror(errno), hint);
    return NULL;
}

bool fail_as_changed(Task *task) {
    return fail(task, "the file changed while it was being read");
}

bool source_read(Task *task, const Source *source, size_t offset, size_t size, char *buffer) {
    if (source->bytes) return memcpy(buffer, source->bytes + offset, size);
    for (size_t done = 0; done < size && keep_going(task);) {
        const ssize_t count =
            pread(source->descriptor, buffer + done, size - done, (off_t)(offset + done));
        if (count == 0) return fail_as_changed(task);
        if (count < 0 && errno != EINTR) return fail(task, "cannot read it: %s", strerror(errno));
        if (count > 0) done += (size_t)count;
    }
    return !failed(task);
}

char *source_text(Task *task, const Source *source, size_t offset, size_t size) {
    char *text = NEW(task, char, size + 1 + SHORT_NUMBERS_LOOKAHEAD);
    if (!text || !source_read(task, source, offset, size, text)) return NULL;
    text[size] = '\n';
    memset(text + size + 1, 0, SHORT_NUMBERS_LOOKAHEAD);
    return text;
}

bool source_has(Task *task, const Source *source, size_t offset, Span signature) {
    if (offset + signature.length > source->size) return false;
    const char *text = source_text(task, source, offset, signature.length);
    return text && memcmp(text, signature.text, signature.length) == 0;
}

size_t source_line(Task *task, const Source *source, size_t offset) {
    size_t line = 1;
    const Arena mark = task_mark(task);
    for (size_t at = 0; at < offset && keep_going(task); at += PIECE) {
        const char *text = source_text(task, source, at, min_size(PIECE + 1, source->size - at));
        if (text) line += count_line_ends(text, min_size(PIECE, offset - at));
        task_rewind(task, mark);
    }
    return line;
}

/* A gzip file may be several joined together. */
static bool inflate_all(Task *task, z_stream *stream, const Source *packed, Source *plain) {
    char *input = NEW(task, char, PIECE), *room;
    size_t offset = 0, capacity = 0;
    while ((room = room_for_piece(task, plain, &capacity))) {
        if (!stream->avail_in) {
            stream->next_in = (Bytef *)input;
            stream->avail_in = (uInt)min_size(PIECE, packed->size - offset);
            if (!source_read(task, packed, offset, stream->avail_in, input)) break;
            offset += stream->avail_in;
        }
        stream->next_out = (Bytef *)room;
        stream->avail_out = PIECE;
        const int status = inflate(stream, Z_NO_FLUSH);
        plain->size += PIECE - stream->avail_out;
        if (status == Z_STREAM_END && !stream->avail_in && offset == packed->size) return true;
        if (status == Z_STREAM_END ? inflateReset(stream) != Z_OK : status != Z_OK)
            return fail(task, "the gzip file is damaged or cut short");
    }
    return false;
}

const Source *source_unzipped(Task *task, const Source *source) {
    if (!source_has(task, source, 0, span_of("\x1f\x8b"))) return failed(task) ? NULL : source;
    Source *plain = source_of_bytes(task, NULL, 0);
    z_stream stream = {0};
    if (!plain || inflateInit2(&stream, GZIP_FORMAT) != Z_OK) {
        fail_as(task, FAILURE_MEMORY, "not enough memory");
        return NULL;
    }
    const bool whole = inflate_all(task, &stream, source, plain);
    inflateEnd(&stream);
    return whole ? plain : NULL;
}

static bool convert_all(Task *task, iconv_t converter, const Source *source, Source *decoded) {
    char *input = source_text(task, source, 0, source->size), *room;
    size_t left = source->size, capacity = 0;
    while ((room = room_for_piece(task, decoded, &capacity)) && left) {
        size_t unused = PIECE;
        const bool stopped = iconv(converter, &input, &left, &room, &unused) == (size_t)-1;
        decoded->size += PIECE - unused;
        if (stopped && errno != E2BIG) return false;
    }
    return !failed(task);
}

const Source *source_decoded(Task *task, const Source *source, const char *encoding) {
    if (!encoding && (source_has(task, source, 0, span_of("\xff\xfe")) ||
                      source_has(task, source, 0, span_of("\xfe\xff"))))
        encoding = "UTF-16";
    if (!encoding) return failed(task) ? NULL : source;
    Source *decoded = source_of_bytes(task, NULL, 0);
    if (!decoded) return NULL;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        fail(task, "unknown encoding '%.60s' ('iconv -l' lists them)", encoding);
        return NULL;
    }
    if (!convert_all(task, converter, source, decoded))
        fail(task, "line %zu is not valid %.60s; give the file's encoding=",
             source_line(task, decoded, decoded->size), encoding);
    iconv_close(converter);
    return failed(task) ? NULL : decoded;
}
