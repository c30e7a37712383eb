// client PROVIDER FILE: does what client.c does.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"clouddns"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func show(plan *clouddns.Plan) { fmt.Print(must(plan.Render(clouddns.FormatJSON))) }

func applyAndUndo(ctx context.Context, provider *clouddns.Provider, path string) {
	sync := must(clouddns.NewSync(provider, "release", &clouddns.SyncOptions{ClusterID: "eu"}))
	defer sync.Close()
	source := must(clouddns.NewSource(nil))
	check(source.AddPath(path))
	wanted := must(source.Read(ctx))

	report := must(sync.Apply(clouddns.WithFresh(ctx), wanted))
	show(report)
	show(must(sync.ApplyPlan(ctx, must(sync.PlanUndo(report)))))
	fmt.Print(must(sync.ListOwners(ctx, nil, "other", clouddns.FormatJSON)))
}

func handOverObject(ctx context.Context, provider *clouddns.Provider) {
	sync := must(clouddns.NewSync(provider, "operator", &clouddns.SyncOptions{NoAutoLookup: true}))
	defer sync.Close()
	controller := must(clouddns.NewController(nil, &clouddns.ControllerOptions{Once: true, QueueResults: true}))
	defer controller.Close()
	wanted := must(clouddns.NewEndpoints())
	check(wanted.Add("pool.example.com", []string{"192.0.2.77"}, &clouddns.EndpointsAddOptions{Shared: true}))
	check(controller.SetObject("site/default/job", wanted, &clouddns.ControllerSetObjectOptions{Generation: 3}))
	check(controller.FinishListing())
	check(controller.RunObjects(ctx, sync))

	result := <-must(controller.Results(ctx))
	placement := result.Verdicts[0].Placements[0]
	records := must(provider.ReadName(ctx, placement.Zone, "pool.example.com"))
	synced := 0
	if result.IsSynced {
		synced = 1
	}
	fmt.Printf("[%q, %d, %d, %q, %d, %d]\n", result.Source, result.Generation, synced,
		placement.Zone.Name, len(placement.Records[0].Targets), records.Len())
}

func main() {
	provider := must(clouddns.OpenProvider(os.Args[1]))
	applyAndUndo(context.Background(), provider, os.Args[2])
	handOverObject(context.Background(), provider)
}
