// Writes replies into a document.
#ifndef ARRAYD_SERVER_HTTP_REPLY_H
#define ARRAYD_SERVER_HTTP_REPLY_H

#include "format/document.h"
#include "service/jobs.h"
#include "service/piece.h"
#include "service/upload.h"

#include <jansson.h>

// A format that cannot hold the reply sets the context's error.
void reply_eval(Document *document, Format format, const EvalReply *reply);

void reply_descriptor(Document *document, const Stored *stored);
void reply_upload(Document *document, const UploadReply *reply);
void reply_page(Document *document, const Page *page);
void reply_missing(Document *document, const Batch *batch);
void reply_piece(Document *document, const PieceRequest *request, const StepReport *report);
void reply_job(Document *document, const JobView *job);
void reply_jobs(Document *document, const JobView *jobs, size_t count);

// `output` is what the program had printed.
void reply_error(Document *document, const Error *error, Span output);

// Takes over `json`, which may be NULL for a failed allocation.
void reply_json(Document *document, json_t *json);

#endif
