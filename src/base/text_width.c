#include "base/text_width.h"

#include <utf8proc.h>

size_t display_width(const char *text, size_t length) {
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        int32_t point;
        const ptrdiff_t size =
            utf8proc_iterate((const uint8_t *)text + at, (ptrdiff_t)(length - at), &point);
        width += size > 0 ? (size_t)utf8proc_charwidth(point) : 1;
        at += size > 0 ? (size_t)size : 1;
    }
    return width;
}
