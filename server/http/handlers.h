// What serves each route: it writes the exchange's reply, or sets its context's error.
#ifndef ARRAYD_SERVER_HTTP_HANDLERS_H
#define ARRAYD_SERVER_HTTP_HANDLERS_H

#include "server/http/exchange.h"

// The query parameters that choose the form of a reply with an array.
#define REPLY_PARAMETERS "format plot width height bins range"

typedef void RouteHandler(Exchange *exchange);

RouteHandler post_work, get_data, get_job, delete_job, list_jobs;               // programs.c
RouteHandler begin_upload, finish_upload;                                       // arrays.c
RouteHandler get_array, delete_array, list_arrays, post_release, post_renew;    // arrays.c
RouteHandler begin_module, put_module, get_module, delete_module, list_modules; // modules.c
RouteHandler post_piece, delete_workspace;                                      // workspaces.c

#endif
