/* How the left-hand side becomes the numbers that a method fits. */
#pragma once

#include "resample/sample.h"

typedef struct Coding {
    Family family;
    /* For a binomial response: the stored value that is coded 1, and its name. */
    double event;
    const char *event_name;
} Coding;

typedef struct CodingRequest {
    unsigned accepts;     /* the learner's */
    const Family *family; /* NULL to go by the response's kind */
    const char *event;    /* a level, "true", "false", "1" or "0"; NULL for the usual one */
} CodingRequest;

bool choose_coding(Task *task, const Design *design, CodingRequest request, Coding *coding);

/* The coded values of one response. Missing values stay missing. */
const double *coded_response(Task *task, const Coding *coding, const Column *y, const char *name);

/* The names of a binary response's values 0 and 1. */
const char *const *class_labels(const Column *y);
