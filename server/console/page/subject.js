// An array or a slice of it, and the programs that reduce it on its device for display.
import { call, send } from "./api.js";
import { isComplex } from "./words.js";

export class Subject {
  // `array` is a descriptor, or a result that came with its data. `index` may be empty.
  constructor(array, index, signal) {
    const { id, name, data, dtype, shape } = array;
    this.input = id ? { ref: name ?? id } : { data, dtype, shape };
    this.opening = index ? `x = x[${index}]\n` : "";
    this.columns = index ? undefined : array.columns;
    this.signal = signal;
  }

  #request(program) {
    return {
      body: { expr: this.opening + program, inputs: { x: this.input } },
      signal: this.signal,
    };
  }

  #run(program) {
    return call("POST", "v1/eval", this.#request(program));
  }

  // A program over `v`, the values as real numbers, and `finite`.
  #runOnValues(program) {
    const values = isComplex(this.dtype) ? "np.abs(x.astype('complex128'))" : "x.astype('float64')";
    return this.#run(`v = ${values}\nfinite = np.isfinite(v)\n${program}`);
  }

  // Call it first. A name may have been given another array since it was listed.
  async describe() {
    const [shape, sample] = (await this.#run("x.shape, np.zeros(0, x.dtype)")).results;
    Object.assign(this, { shape: shape.data, dtype: sample.dtype });
    if (this.columns?.length !== (this.shape[1] ?? 1)) this.columns = undefined;
    return this;
  }

  async element() {
    return (await this.#run("x")).data;
  }

  // Rows of elements, for one axis too.
  async window(row, rows, column, columns) {
    const table = this.shape.length === 1 ? "x[:, None]" : "x";
    return (await this.#run(`${table}[${row}:${row + rows}, ${column}:${column + columns}]`)).data;
  }

  // Of the finite values: { low, high, mean, count }.
  statistics() {
    this.pending ??= this.#runOnValues(
      "(np.where(finite, v, inf).min(), np.where(finite, v, -inf).max(),\n" +
        " np.where(finite, v, 0).sum(), finite.sum())",
    ).then(({ results }) => {
      const [low, high, total, count] = results.map((part) => Number(part.data));
      return { low, high, mean: total / count, count };
    });
    return this.pending;
  }

  // For each column, the least and the greatest finite value in each run of `run` rows. A run that
  // has none gives [Infinity, -Infinity].
  async envelope(run) {
    const length = this.shape[0];
    const whole = length - (length % run);
    const pieces = [
      [0, whole, run],
      [whole, length, length - whole],
    ].filter(([from, to]) => from < to);
    const ends = (name, reducer) =>
      "np.concatenate([" +
      pieces.map(
        ([from, to, each]) =>
          `${name}[${from}:${to}].reshape(${(to - from) / each}, ${each}, -1).${reducer}(axis=1)`,
      ) +
      "]).T";
    const {
      results: [lows, highs],
    } = await this.#runOnValues(
      "low, high = np.where(finite, v, inf), np.where(finite, v, -inf)\n" +
        `${ends("low", "min")}, ${ends("high", "max")}`,
    );
    return lows.data.map((column, i) =>
      column.map((low, j) => [Number(low), Number(highs.data[i][j])]),
    );
  }

  async counts(low, high, bins) {
    const range = `(${low.toExponential()}, ${high.toExponential()})`;
    return (await this.#runOnValues(`np.histogram(v, ${bins}, ${range})[0]`)).data;
  }

  // The bytes of the server's PNG.
  async picture() {
    return (
      await send("POST", "v1/eval", { ...this.#request("x"), query: { format: "png" } })
    ).arrayBuffer();
  }
}
