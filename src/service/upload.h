// Stores an array from a body that arrives in pieces. Nothing is stored until the last has come.
#ifndef ARRAYD_SERVICE_UPLOAD_H
#define ARRAYD_SERVICE_UPLOAD_H

#include "format/reader.h"
#include "service/service.h"

typedef struct {
    Span name; // `data` is NULL for a handle alone
    Span device;
    Format format;
    ReadHints hints;
} UploadRequest;

// Lasts until the context finishes, as the request's spans must.
typedef struct Upload Upload;

// The context holds its buffers.
typedef struct {
    Stored stored;
    TableReport table;
} UploadReply;

Upload *upload_begin(Service *service, Context *context, const UploadRequest *request);
bool upload_feed(Upload *upload, Span bytes);
bool upload_finish(Upload *upload, UploadReply *reply);

#endif
