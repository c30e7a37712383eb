// Syncs a file into a name server through libdnsprovider, and prints the report as JSON.
// Usage: libdns ADDRESS SECRET ZONE FILE
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"clouddns"
	"clouddns/libdnsprovider"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	options := &libdnsprovider.Options{Zones: os.Args[3:4]}
	provider := must(libdnsprovider.New("libdns", nameServer{os.Args[1], os.Args[2]}, options))
	source := must(clouddns.NewSource(nil))
	must(0, source.AddPath(os.Args[4]))
	plan := must(must(clouddns.NewSync(provider, "me", nil)).Apply(ctx, must(source.Read(ctx))))
	fmt.Print(must(plan.Render(clouddns.FormatJSON)))
}
