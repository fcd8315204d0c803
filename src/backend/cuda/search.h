// Where NVIDIA's libraries lie on this machine. Searching opens none of them, and needs no toolkit.
#ifndef ARRAYD_BACKEND_CUDA_SEARCH_H
#define ARRAYD_BACKEND_CUDA_SEARCH_H

#include "base/error.h"
#include "base/span.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} Path;

// Empty, and so no file's, if it would be too long.
__attribute__((format(printf, 1, 2))) Path path_format(const char *format, ...);
Path path_folder(const char *path);

// One of the system's paths, such as /usr/local/cuda. ARRAYD_SYSROOT goes before it, which is how
// the tests lay out other machines.
Path path_in_system(const char *path);

// Calls `visit` for each path that the pattern matches, in order. `base` is taken literally.
void search_glob(const char *base, const char *pattern, void (*visit)(void *, const char *),
                 void *state);

typedef struct {
    char *path;
    const char *origin; // such as "CUDA_HOME" or "pip"
    bool is_named;      // it lies under --cuda-path
} Folder;

// Starts as {0}.
typedef struct {
    Folder *items;
    size_t count;
} Folders;

// Every folder that holds one of NVIDIA's libraries, once, in the order of docs/cuda.md. `named` is
// --cuda-path, or NULL.
bool search_folders(Folders *folders, const char *named, Error *error);
void folders_free(Folders *folders);

#endif
