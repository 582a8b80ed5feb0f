/* Turning text into factors. Levels sort alphabetically, ignoring case and locale. */
#pragma once

#include "frame/column.h"

/* Orders UTF-8 text by its case-folded code points; small letters come first in a tie, as in R. */
int compare_text(const char *a, const char *b);

/* Gives each distinct string a number, in order of arrival. It lives in the task's arena; start it
 * as {0}. */
typedef struct Dictionary {
    const char **items;
    size_t count;
    struct DictionarySlot *slots;
    size_t slot_count;
} Dictionary;

/* The number of `text`, which need not end in a zero byte. NOT_FOUND on failure. */
size_t dictionary_add(Task *task, Dictionary *dictionary, const char *text, size_t length);
/* NOT_FOUND if it is absent. */
size_t dictionary_find(const Dictionary *dictionary, const char *text, size_t length);

/* Makes a factor of a new column whose values are numbers from the dictionary, or NaN. */
bool assign_sorted_levels(Task *task, Column *column, const Dictionary *dictionary);

/* NULL items are missing values. */
Column *column_of_text(Task *task, const char *const *items, size_t length);
