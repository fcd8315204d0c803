// One HTTP request and its reply, as routes see them.
#ifndef ARRAYD_SERVER_HTTP_EXCHANGE_H
#define ARRAYD_SERVER_HTTP_EXCHANGE_H

#include "format/document.h"
#include "server/http/peers.h"
#include "server/transport.h"
#include "service/ticket.h"
#include "service/upload.h"

typedef struct {
    Span name, value;
} Parameter;

typedef struct Exchange {
    Service *service;
    const TransportOptions *options;
    struct MHD_Connection *connection;
    Peer *peer;
    Context context;
    Ticket ticket;

    uint64_t absent_headers; // as head_check gives them
    const struct Route *route;
    bool is_read;                 // a GET or a HEAD
    Span if_match, if_none_match; // `data` is NULL for one that is absent
    Span capture;                 // what the * in the route's path stands for
    Parameter *query;
    size_t query_count;
    int64_t content_length;  // -1 if it is not known
    Compression compression; // its Content-Encoding
    Upload *upload;          // takes the body if the route begins one
    Text body;               // else it is gathered here

    Document reply;
    unsigned status;
    const char *media_type;
    bool is_page; // a file of the console
    struct {
        const char *name; // NULL if the reply has no header of its own
        char value[64];
    } header;
    bool is_negotiated;             // its format followed from Accept
    char etag[STORE_ID_BYTES + 24]; // with its quotes; empty if it has none
    char allow[32];                 // for a 405

    // For server.c.
    bool is_head;
    bool unread; // the reply goes out before the body has come
} Exchange;

// Empty if it is absent.
Span exchange_header(const Exchange *exchange, const char *name);

// A header that is a list, with all of its lines joined and a NUL after them. `data` is NULL if it
// is absent.
bool exchange_read_list(Exchange *exchange, const char *name, Span *list);

// Reads the query string. A parameter that is not among the space-separated `known` is an error.
bool exchange_read_query(Exchange *exchange, const char *known);

// `data` is NULL if it is absent.
Span exchange_parameter(const Exchange *exchange, const char *name);

// 0 if it is absent.
bool exchange_read_count(Exchange *exchange, const char *name, int64_t *count);

#endif
