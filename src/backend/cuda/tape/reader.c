#include "backend/cuda/tape/reader.h"

#include "backend/cuda/module.h"
#include "backend/cuda/tape/images.h"
#include "backend/cuda/tape/source.h"
#include "base/thread.h"

// NULL if the build has none, or if --cuda-arch asks for other code.
static const void *find_image(const Gpu *gpu) {
    const int capability = gpu->device.compute_capability;
    const void *found = NULL;
    for (const TapeImage *image = tape_images; image && image->cubin; image++)
        if (image->capability <= capability && image->capability / 10 == capability / 10)
            found = image->cubin;
    return cuda_options(gpu->cuda)->architecture ? NULL : found;
}

static bool build(void *gpu, Context *context, Compiled *compiled) {
    const void *image = find_image(gpu);
    if (image && gpu_load(gpu, image, compiled))
        return true;
    Text source = {0};
    tape_emit_source(&source, NULL);
    return gpu_build(gpu, context, &source, compiled);
}

bool reader_require(Gpu *gpu, Context *context) {
    if (gpu->tape_reader) {
        context->progress.cache_hits++;
        return true;
    }
    const Compiled *compiled = cache_get(&gpu->cache, context, span_of("tape"), build, gpu);
    if (compiled)
        gpu->tape_reader = cache_pin(compiled);
    return compiled != NULL;
}

// A compile that fails is left for a request to repeat and report.
static void *fetch(void *gpu) {
    Context context;
    context_init(&context);
    reader_require(gpu, &context);
    context_finish(&context);
    return NULL;
}

// Without a cache on disk every start would pay for a compile, needed or not.
void reader_start_early(Gpu *gpu) {
    if (find_image(gpu) || cuda_disk(gpu->cuda)->folder.text[0])
        gpu->has_early_thread = thread_start(&gpu->early_thread, fetch, gpu);
}

void reader_finish_early(Gpu *gpu) {
    if (gpu->has_early_thread)
        pthread_join(gpu->early_thread, NULL);
}
