#include "frame/blocks.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "frame/faults.h"

/* Small enough to stay in a core's cache between being read and being scanned. A fuzzer's
 * inputs are short, so it gets blocks that are shorter still. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { BLOCK_SIZE = 48 };
#else
enum { BLOCK_SIZE = 256 << 10 };
#endif

typedef struct Counting {
    const Layout *layout;
    Block *blocks;
} Counting;

static bool make_blocks(Task *task, const Layout *layout, Blocks *blocks) {
    blocks->count = block_count(layout->end - layout->start, BLOCK_SIZE);
    blocks->items = NEW_ZEROS(task, Block, blocks->count);
    return blocks->items;
}

/* Each block starts where the last ended; one that has no end of its own is empty. A row takes a
 * byte for each column, which bounds the room given to empty lines. */
static bool join_blocks(Task *task, const Layout *layout, Blocks *blocks) {
    size_t start = layout->start;
    blocks->room = 0;
    for (Block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        block->start = start;
        block->end = start = max_size(block->end, start);
        block->first_row = blocks->room;
        block->room = min_size(block->room, (block->end - block->start + 1) / layout->width);
        blocks->room += block->room;
    }
    return blocks->room <= MAX_LENGTH || fail(task, "a frame has at most %zu rows", MAX_LENGTH);
}

static bool count_lines(Task *task, size_t index, void *context) {
    const Counting *counting = context;
    const Layout *layout = counting->layout;
    const size_t start = layout->start + index * BLOCK_SIZE, left = layout->end - start;
    const char *text = source_text(task, layout->source, start, min_size(BLOCK_SIZE + 1, left));
    if (!text) return false;
    Block *block = &counting->blocks[index];
    size_t size = min_size(BLOCK_SIZE, left);
    block->room = count_line_ends(text, size);
    if (size == left) {
        block->room += text[size - 1] != '\n';
    } else {
        size -= text[size - 1] == '\r' && text[size] == '\n';
        while (size && !is_line_end(text[size - 1])) size--;
    }
    block->end = size ? start + size : 0;
    return true;
}

bool cut_at_lines(Task *task, const Layout *layout, Blocks *blocks) {
    return make_blocks(task, layout, blocks) &&
           parallel_for(task, blocks->count, count_lines, &(Counting){layout, blocks->items}) &&
           join_blocks(task, layout, blocks);
}

/* Gives the block the records that begin from `start` and before `limit`. False if the first `size`
 * bytes do not hold them whole. */
static bool take_records(Task *task, const Layout *layout, size_t start, size_t limit, size_t size,
                         Block *block) {
    const char *text = source_text(task, layout->source, start, size);
    if (!text) return false;
    Scanner scanner = {&layout->dialect, text, text + size, false, NULL};
    Span cell;
    for (block->room = 0; next_record(&scanner) && scanner.at < text + (limit - start);
         block->room++)
        while (next_cell(&scanner, &cell)) continue;
    if (scanner.at >= scanner.end && start + size < layout->end) return false;
    if (scanner.open_quote)
        return fail_at_open_quote(task, layout->source,
                                  start + (size_t)(scanner.open_quote - text));
    block->end = start + min_size((size_t)(scanner.at - text), size);
    return true;
}

bool cut_at_records(Task *task, const Layout *layout, Blocks *blocks) {
    if (!make_blocks(task, layout, blocks)) return false;
    const Arena mark = task_mark(task);
    for (size_t i = 0, start = layout->start; i < blocks->count; i++) {
        const size_t limit = min_size(layout->start + (i + 1) * BLOCK_SIZE, layout->end);
        for (size_t size = 2 * BLOCK_SIZE; start < limit; size *= 2) {
            size = min_size(size, layout->end - start);
            if (take_records(task, layout, start, limit, size, &blocks->items[i]))
                start = blocks->items[i].end;
            task_rewind(task, mark);
            if (!keep_going(task)) return false;
        }
    }
    return join_blocks(task, layout, blocks);
}
