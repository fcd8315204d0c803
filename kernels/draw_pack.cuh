// Random packs.

template <typename T, void GENERATE(u64, u64, T *), int W>
FN void draw(Pack<T, W> &pack, const Arguments &a, const Offsets &offsets, int access, u64 key) {
    const int per_block = 16 / sizeof(T);
    if (W % per_block == 0 && is_packed(access)) {
#pragma unroll
        for (int i = 0; i + per_block <= W; i += per_block)
            GENERATE(key, (u64)index_at(a, offsets, access, i) / per_block, pack.at + i);
        return;
    }
#pragma unroll
    for (int i = 0; i < W; i++)
        pack.at[i] = draw_one<T, GENERATE>(key, (u64)index_at(a, offsets, access, i));
}
