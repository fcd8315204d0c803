#include "format/reader.h"

Reader *csv_reader_open(Sink *sink, const ReadHints *hints, Format format) {
    (void)hints;
    error_set(&sink->context->error, ERROR_VALUE, "%s is written but not read",
              format_name(format));
    return NULL;
}
