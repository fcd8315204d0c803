// Uses the client that openapi-generator makes for Go.
package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"

	arrayd "example/client"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func reply[T any](value T, _ *http.Response, err error) T {
	return must(value, err)
}

func show(step string, value any) {
	check(json.NewEncoder(os.Stdout).Encode([]any{step, value}))
}

func main() {
	configuration := arrayd.NewConfiguration()
	configuration.Servers[0].URL = os.Args[1]
	api := arrayd.NewAPIClient(configuration).DefaultAPI
	ctx := context.WithValue(context.Background(), arrayd.ContextAccessToken, os.Args[2])
	program := func(expr string) arrayd.ApiEvaluateRequest {
		return api.Evaluate(ctx).Program(arrayd.Program{Expr: &expr})
	}

	stored := reply(api.PutArray(ctx, "x").Body(must(os.Open("x.npy"))).Execute())
	show("upload", []any{stored.Dtype, stored.Shape})
	check(os.WriteFile("table.csv", []byte("a,b\n1,2\n"), 0o600))
	show("table", reply(api.PutArray(ctx, "table").Body(must(os.Open("table.csv"))).Execute()).Columns)
	added := arrayd.Program{Expr: new("x + v"), Inputs: map[string]any{"v": []int{1, 2, 3}}}
	show("array", reply(api.Evaluate(ctx).Program(added).Execute()).Data)
	show("scalar", reply(program("sum(x)").Execute()).Data)
	dict := reply(program("{'most': x.max()}").Execute()).Results.(map[string]any)
	show("dict", dict["most"].(map[string]any)["data"])
	tuple := reply(program("x.min(), x").Execute()).Results.([]any)
	show("tuple", tuple[0].(map[string]any)["data"])
	show("dry run", reply(program("broadcast_to(1, (2**40,))").DryRun(true).Execute()).Shape)
	drawn := reply(program("rand()").Execute())
	show("draw", []any{drawn.Seed, drawn.Data})
	call := arrayd.Call{Args: []any{map[string]string{"ref": "x"}, 0}}
	show("call", reply(api.Call(ctx, "sum").Call(call).Execute()).Data)
	show("store", reply(api.Evaluate(ctx).Program(arrayd.Program{Expr: new("x.T"), Store: "y"}).Execute()).Name)
	file := reply(api.Download(ctx, "y").Format("npy").Execute())
	check(os.WriteFile("y.npy", must(io.ReadAll(file)), 0o600))
	check(os.Remove(file.Name()))
	id := reply(program("2 * 3").Async(true).Execute()).GetId()
	job := reply(api.GetJob(ctx, id).WaitMs(60000).Execute())
	show("job", []any{job.State, job.Result.Data})
	show("module", reply(api.PutModule(ctx, "mine").Body("n = 1\n").Execute()).Name)
	var names []string
	for _, each := range reply(api.ListArrays(ctx).Execute()).Arrays {
		names = append(names, each.GetName())
	}
	show("list", names)
	_, response, err := program("1\nx + ones(7)").Execute()
	failure := err.(*arrayd.GenericOpenAPIError).Model().(arrayd.Error).Error
	show("error", []any{response.StatusCode, failure.Code, failure.Type, failure.Line})
}
