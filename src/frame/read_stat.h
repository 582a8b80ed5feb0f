/* Stata, SPSS and SAS files, through ReadStat. */
#pragma once

#include "frame/frame.h"
#include "frame/read_options.h"
#include "frame/source.h"

typedef struct StatFormat StatFormat;

/* NULL if the source is none of them. */
const StatFormat *find_stat_format(Task *task, const Source *source);

/* `path`, if not NULL, leads to the catalogue in which SAS keeps its value labels. */
Frame *read_stat_file(Task *task, const Source *source, const StatFormat *format, const char *path,
                      const ReadOptions *options);
