// Points one name at an address: sync zonefile:dir=zones www.example.com 192.0.2.10
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"clouddns"
)

func point(ctx context.Context, spec, name, target string) error {
	provider, err := clouddns.OpenProvider(spec)
	if err != nil {
		return err
	}
	defer provider.Close()
	sync, err := clouddns.NewSync(provider, "my-controller", nil)
	if err != nil {
		return err
	}
	defer sync.Close()
	wanted, err := clouddns.NewEndpoints()
	if err != nil {
		return err
	}
	defer wanted.Close()
	if err := wanted.Add(name, []string{target}, &clouddns.EndpointsAddOptions{TTL: time.Minute}); err != nil {
		return err
	}

	report, err := sync.Apply(ctx, wanted)
	if err != nil {
		return err
	}
	defer report.Close()
	for change := range report.Changes() {
		fmt.Println(change.Action, change.Name, change.Type)
	}
	for problem := range report.Problems() {
		log.Print(problem.Message)
	}
	if report.HasErrors() {
		return errors.New("some names were not synced")
	}
	return nil
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: sync PROVIDER NAME TARGET")
	}
	if err := point(context.Background(), os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}
