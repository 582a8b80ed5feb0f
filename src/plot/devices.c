#include "plot/devices.h"

#include <stdlib.h>
#include <string.h>

Bytes render_figure(Task *task, Writer *writer, const Figure *figure, Page page) {
    char *data = NULL;
    Bytes bytes = {0};
    FILE *stream = open_memstream(&data, &bytes.size);
    const bool written = stream && writer(task, figure, page, stream) && !ferror(stream);
    if (stream && fclose(stream) == 0 && written && data)
        bytes.data = NEW_COPY(task, char, data, bytes.size + 1);
    else
        fail_as(task, FAILURE_MEMORY, "not enough memory");
    free(data);
    return bytes;
}

Writer *writer_for_path(Task *task, const char *path) {
    static const struct {
        const char *extension;
        Writer *writer;
    } formats[] = {{".png", write_png}, {".svg", write_svg}, {".pdf", write_pdf}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0) return formats[i].writer;
    fail(task, "the name of a plot's file must end in .png, .svg or .pdf, unlike '%s'", path);
    return NULL;
}
