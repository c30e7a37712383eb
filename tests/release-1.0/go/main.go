// client PROVIDER FILE: does what client.c does.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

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

func main() {
	ctx := context.Background()
	provider := must(clouddns.OpenProvider(os.Args[1]))
	sync := must(clouddns.NewSync(provider, "release", &clouddns.SyncOptions{Domain: []string{"example.com"}}))
	defer sync.Close()
	source := must(clouddns.NewSource(nil))
	check(source.AddPath(os.Args[2]))
	show(must(sync.Plan(ctx, must(source.Read(ctx)))))

	wanted := must(clouddns.NewEndpoints())
	check(wanted.Add("job.example.com", []string{"192.0.2.77"}, &clouddns.EndpointsAddOptions{TTL: time.Minute}))
	show(must(sync.ApplySource(ctx, "service/default/job", wanted)))

	listener := &clouddns.ControllerOps{Cycle: show}
	controller := must(clouddns.NewController(listener, &clouddns.ControllerOptions{Once: true}))
	check(controller.Run(ctx, source, sync))
	if controller.HasErrors() {
		os.Exit(1)
	}
}
