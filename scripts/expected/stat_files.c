/* Writes the small Stata, SPSS and SAS files that the tests read:
 *
 *     cc scripts/expected/stat_files.c -lreadstat -o build/stat_files && build/stat_files */
#include <readstat.h>
#include <stdio.h>
#include <string.h>

typedef readstat_error_t Begin(readstat_writer_t *writer, void *file, long rows);

enum { ROWS = 4 };

static ssize_t write_bytes(const void *bytes, size_t size, void *file) {
    return (ssize_t)fwrite(bytes, 1, size, file);
}

static readstat_writer_t *new_writer(void) {
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, write_bytes);
    readstat_writer_set_file_timestamp(writer, 1000000000);
    return writer;
}

static readstat_label_set_t *add_labels(readstat_writer_t *writer, readstat_type_t type,
                                        const char *name, const char *const *labels, int first) {
    readstat_label_set_t *set = readstat_add_label_set(writer, type, name);
    for (int i = 0; labels[i]; i++) {
        if (type == READSTAT_TYPE_INT32)
            readstat_label_int32_value(set, first + i, labels[i]);
        else
            readstat_label_double_value(set, first + i, labels[i]);
    }
    return set;
}

static const char *const doses[] = {"none", "low", "high", "unused", NULL};
static const char *const refusal[] = {"refused", NULL};

/* `day` and `step` are 4 March 2021 and one day, in the program's units. */
static void write_file(const char *path, Begin *begin, int version, const char *date_format,
                       double day, double step) {
    static const double weights[ROWS] = {61.5, 82.25, -1, 70}, ages[ROWS] = {31, 45, 99, 52};
    static const double codes[ROWS] = {2, 0, 1, 2};
    static const char *const cities[ROWS] = {"Lyon", "Bern", "", "Lyon"};
    readstat_writer_t *writer = new_writer();
    if (version) readstat_writer_set_file_format_version(writer, (uint8_t)version);
    const readstat_type_t number = READSTAT_TYPE_DOUBLE;
    const readstat_type_t key = *date_format == '%' ? READSTAT_TYPE_INT32 : number;
    readstat_variable_t *weight = readstat_add_variable(writer, "WEIGHT", number, 8);
    readstat_variable_t *dose = readstat_add_variable(writer, "DOSE", number, 8);
    readstat_variable_t *age = readstat_add_variable(writer, "AGE", number, 8);
    readstat_variable_t *city = readstat_add_variable(writer, "CITY", READSTAT_TYPE_STRING, 8);
    readstat_variable_t *visit = readstat_add_variable(writer, "VISIT", number, 8);
    readstat_variable_set_label_set(dose, add_labels(writer, key, "DOSES", doses, 0));
    readstat_variable_set_label_set(age, add_labels(writer, key, "AGES", refusal, 99));
    readstat_variable_set_format(visit, date_format);
    if (strstr(path, ".sas7bdat")) readstat_variable_set_format(dose, "DOSES");
    if (strstr(path, ".sav")) readstat_variable_add_missing_double_value(age, 99);

    FILE *file = fopen(path, "wb");
    begin(writer, file, ROWS);
    for (int i = 0; i < ROWS; i++) {
        readstat_begin_row(writer);
        if (weights[i] < 0)
            readstat_insert_missing_value(writer, weight);
        else
            readstat_insert_double_value(writer, weight, weights[i]);
        readstat_insert_double_value(writer, dose, codes[i]);
        readstat_insert_double_value(writer, age, ages[i]);
        readstat_insert_string_value(writer, city, cities[i]);
        readstat_insert_double_value(writer, visit, day + i * step);
        readstat_end_row(writer);
    }
    readstat_end_writing(writer);
    readstat_writer_free(writer);
    fclose(file);
}

static void write_catalogue(const char *path) {
    readstat_writer_t *writer = new_writer();
    add_labels(writer, READSTAT_TYPE_DOUBLE, "DOSES", doses, 0);
    FILE *file = fopen(path, "wb");
    readstat_begin_writing_sas7bcat(writer, file);
    readstat_end_writing(writer);
    readstat_writer_free(writer);
    fclose(file);
}

#define FOLDER "tests/frame/files/"

int main(void) {
    const double from_1960 = 22343, from_1582 = 160118 * 86400.0;
    write_file(FOLDER "trial.dta", readstat_begin_writing_dta, 118, "%td", from_1960, 1);
    write_file(FOLDER "trial-12.dta", readstat_begin_writing_dta, 115, "%td", from_1960, 1);
    write_file(FOLDER "trial.sav", readstat_begin_writing_sav, 0, "DATE11", from_1582, 86400);
    write_file(FOLDER "trial.por", readstat_begin_writing_por, 0, "DATE11", from_1582, 86400);
    write_file(FOLDER "trial.sas7bdat", readstat_begin_writing_sas7bdat, 0, "DATE9", from_1960, 1);
    write_file(FOLDER "trial.xpt", readstat_begin_writing_xport, 5, "DATE9", from_1960, 1);
    write_catalogue(FOLDER "trial.sas7bcat");
    return 0;
}
