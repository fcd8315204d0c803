// Writes replies into a document.
#ifndef ARRAYD_SERVER_HTTP_REPLY_H
#define ARRAYD_SERVER_HTTP_REPLY_H

#include "format/document.h"
#include "server/http/request.h"
#include "service/upload.h"

#include <jansson.h>

// In the request's format. One that cannot hold the reply sets the context's error.
void reply_eval(Document *document, const RestRequest *request, const EvalReply *reply);

void reply_descriptor(Document *document, const Stored *stored);
void reply_upload(Document *document, const UploadReply *reply);
void reply_page(Document *document, const Page *page);
void reply_error(Document *document, const Error *error);

// Takes over `json`, which may be NULL for a failed allocation.
void reply_json(Document *document, json_t *json);

#endif
