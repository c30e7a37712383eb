// A provider of one's own. Three methods are enough: ownership, planning and the guards are the
// library's. This one keeps one zone in a map, where yours would call its DNS service.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"

	"clouddns"
)

type key struct{ name, kind string }

type service struct{ records map[key]clouddns.Record }

func (s *service) ListZones(_ context.Context, into *clouddns.Zones) error {
	return into.Add("zone-1", "example.com", nil)
}

func (s *service) ReadPage(_ context.Context, page *clouddns.Page) error {
	for _, record := range s.records {
		if err := page.Records().Add(record.Name, record.Type, record.TTL, record.Values, nil); err != nil {
			return err
		}
	}
	return nil
}

// Apply does all or nothing. On ErrStale the library reads again, and plans anew.
func (s *service) Apply(_ context.Context, batch *clouddns.Batch) error {
	next := maps.Clone(s.records)
	for record := range batch.Deletes().All() {
		stored := next[key{record.Name, record.Type}]
		if stored.TTL != record.TTL || !slices.Equal(stored.Targets, record.Targets) {
			return fmt.Errorf("%s has changed: %w", record.Name, clouddns.ErrStale)
		}
		delete(next, key{record.Name, record.Type})
	}
	for record := range batch.Creates().All() {
		if _, exists := next[key{record.Name, record.Type}]; exists {
			return fmt.Errorf("%s exists: %w", record.Name, clouddns.ErrStale)
		}
		next[key{record.Name, record.Type}] = record
	}
	s.records = next
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	mine := &service{records: map[key]clouddns.Record{}}
	provider := must(clouddns.NewProvider("mine", clouddns.ProviderOps{DNS: mine}, nil))
	defer provider.Close()
	sync := must(clouddns.NewSync(provider, "me", nil))
	defer sync.Close()
	for _, target := range []string{"192.0.2.1", "192.0.2.2"} {
		wanted := must(clouddns.NewEndpoints())
		if err := wanted.Add("www.example.com", []string{target}, nil); err != nil {
			log.Fatal(err)
		}
		fmt.Print(must(sync.Apply(context.Background(), wanted)))
	}
	fmt.Printf("The service holds %d record sets.\n", len(mine.records))
}
