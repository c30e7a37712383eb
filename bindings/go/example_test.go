package clouddns_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"clouddns"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	provider := must(clouddns.OpenProvider("memory:zone=example.com"))
	defer provider.Close()
	sync := must(clouddns.NewSync(provider, "my-controller", nil))
	defer sync.Close()
	wanted := must(clouddns.NewEndpoints())
	defer wanted.Close()
	options := &clouddns.EndpointsAddOptions{TTL: time.Minute}
	if err := wanted.Add("www.example.com", []string{"192.0.2.10"}, options); err != nil {
		log.Fatal(err)
	}
	report := must(sync.Apply(context.Background(), wanted))
	defer report.Close()
	for change := range report.Changes() {
		fmt.Println(change.Action, change.Name, change.Type, change.After.TTL, change.Result)
	}
	// Output: create www.example.com A 60 applied
}

func ExampleSync_ApplySource() {
	sync := must(clouddns.NewSync(must(clouddns.OpenProvider("memory:zone=example.com")), "me", nil))
	defer sync.Close()
	for i, source := range []string{"service/shop/web", "service/other/web"} {
		wanted := must(clouddns.NewEndpoints())
		if err := wanted.Add("shop.example.com", []string{fmt.Sprint("192.0.2.", i+1)}, nil); err != nil {
			log.Fatal(err)
		}
		for verdict := range must(sync.ApplySource(context.Background(), source, wanted)).Verdicts() {
			fmt.Println(source, verdict.Outcome)
		}
	}
	// Output:
	// service/shop/web changed
	// service/other/web failed
}

func ExampleError() {
	_, err := clouddns.OpenProvider("memory:zoen=example.com")
	var failure *clouddns.Error
	fmt.Println(errors.Is(err, clouddns.ErrInvalid), errors.As(err, &failure), failure.Retryable())
	// Output: true true false
}
