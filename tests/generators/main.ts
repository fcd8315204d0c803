// Uses the client that openapi-generator makes for TypeScript, in Node.js.
import { Configuration, DefaultApi, ModelErrorFromJSON, Program, ResponseError } from "./client";

declare const process: { argv: string[] };
declare function require(name: "fs"): {
  openAsBlob(path: string): Promise<Blob>;
  writeFileSync(path: string, data: Uint8Array): void;
};
const fs = require("fs");

const api = new DefaultApi(new Configuration({ basePath: process.argv[2], accessToken: process.argv[3] }));
const show = (step: string, value: unknown) => console.log(JSON.stringify([step, value]));
const run = (expr: string, fields: Program = {}) => api.evaluate({ program: { expr, ...fields } });

async function main() {
  const stored = await api.putArray({ ref: "x", body: await fs.openAsBlob("x.npy") });
  show("upload", [stored.dtype, stored.shape]);
  show("table", (await api.putArray({ ref: "table", body: new Blob(["a,b\n1,2\n"]) })).columns);
  show("array", (await run("x + v", { inputs: { v: [1, 2, 3] } })).data);
  show("scalar", (await run("sum(x)")).data);
  show("dict", (await run("{'most': x.max()}")).results.most.data);
  show("tuple", (await run("x.min(), x")).results[0].data);
  show("dry run", (await run("broadcast_to(1, (2**40,))", { dryRun: true })).shape);
  const drawn = await run("rand()");
  show("draw", [drawn.seed, drawn.data]);
  show("call", (await api.call({ _function: "sum", call: { args: [{ ref: "x" }, 0] } })).data);
  show("store", (await run("x.T", { store: "y" })).name);
  const file = await api.download({ ref: "y", format: "npy" });
  fs.writeFileSync("y.npy", new Uint8Array(await file.arrayBuffer()));
  const job = await api.getJob({ id: (await run("2 * 3", { async: true })).id!, waitMs: 60000 });
  show("job", [job.state, job.result?.data]);
  show("module", (await api.putModule({ name: "mine", body: "n = 1\n" })).name);
  show("list", (await api.listArrays()).arrays.map((each) => each.name));
  await run("1\nx + ones(7)").catch(async ({ response }: ResponseError) => {
    const { error } = ModelErrorFromJSON(await response.json());
    show("error", [response.status, error.code, error.type, error.line]);
  });
}

main();
