// Runs one cycle of external-dns against Route 53, from external-dns's own packages.
//
// It takes external-dns's flags. The package `controller` is left out only because it imports the
// client libraries of every provider, which would double the time of the build.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/pkg/apis/externaldns"
	"sigs.k8s.io/external-dns/plan"
	"sigs.k8s.io/external-dns/provider/aws"
	"sigs.k8s.io/external-dns/registry/txt"
	"sigs.k8s.io/external-dns/source"
	"sigs.k8s.io/external-dns/source/annotations"
	"sigs.k8s.io/external-dns/source/wrappers"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	config := externaldns.NewConfig()
	if err := config.ParseFlags(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
	annotations.SetAnnotationPrefix(config.AnnotationPrefix)
	domains := endpoint.NewDomainFilterWithOptions(
		endpoint.WithDomainFilter(config.DomainFilter),
		endpoint.WithDomainExclude(config.DomainExclude),
		endpoint.WithRegexDomainFilter(config.RegexDomainFilter),
		endpoint.WithRegexDomainExclude(config.RegexDomainExclude),
	)
	objects := must(wrappers.Build(ctx, must(source.NewSourceConfig(config))))
	registry := must(txt.New(config, must(aws.New(ctx, config, domains))))
	input := plan.Plan{
		Policies:       []plan.Policy{plan.Policies[config.Policy]},
		Current:        must(registry.Records(ctx)),
		Desired:        must(registry.AdjustEndpoints(must(objects.Endpoints(ctx)))),
		DomainFilter:   endpoint.MatchAllDomainFilters{domains, registry.GetDomainFilter()},
		ManagedRecords: config.ManagedDNSRecordTypes,
		ExcludeRecords: config.ExcludeDNSRecordTypes,
		OwnerID:        registry.OwnerID(),
		OldOwnerID:     config.TXTOwnerOld,
	}
	changes := input.Calculate().Changes
	fmt.Printf("%d to create, %d to update, %d to delete\n",
		len(changes.Create), len(changes.UpdateNew), len(changes.Delete))
	if changes.HasChanges() {
		if err := registry.ApplyChanges(ctx, changes); err != nil {
			log.Fatal(err)
		}
	}
}
