package libdnsprovider_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"clouddns"
	"clouddns/libdnsprovider"

	"github.com/libdns/libdns"
)

// service is like a registrar's API. It deletes by an id of its own, and strips final dots.
type service struct {
	records []stored
	minTTL  time.Duration
	refused string
	down    bool
	busy    int // how many writes are throttled
	writes  int
}

type stored struct {
	rr libdns.RR
	id int
}

func (s stored) RR() libdns.RR { return s.rr }

func (s *service) ListZones(context.Context) ([]libdns.Zone, error) {
	return []libdns.Zone{{Name: "Example.com."}}, nil
}

func (s *service) GetRecords(_ context.Context, zone string) (all []libdns.Record, _ error) {
	if s.down || zone != "example.com." {
		return nil, errors.New("the service is down")
	}
	for _, record := range s.records {
		all = append(all, record)
	}
	return all, nil
}

func (s *service) AppendRecords(_ context.Context, _ string, records []libdns.Record) ([]libdns.Record, error) {
	if s.busy > 0 {
		s.busy--
		return nil, fmt.Errorf("HTTP 429: %w", clouddns.ErrRetry)
	}
	for _, record := range records {
		rr := record.RR()
		if rr.Name == s.refused {
			return nil, errors.New("this name is reserved")
		}
		rr.TTL = max(rr.TTL, s.minTTL)
		rr.Data = strings.TrimSuffix(rr.Data, ".")
		s.writes++
		s.records = append(s.records, stored{rr, s.writes})
	}
	return records, nil
}

func (s *service) SetRecords(ctx context.Context, zone string, records []libdns.Record) ([]libdns.Record, error) {
	first := records[0].RR()
	s.records = slices.DeleteFunc(s.records, func(old stored) bool {
		return old.rr.Name == first.Name && old.rr.Type == first.Type
	})
	return s.AppendRecords(ctx, zone, records)
}

func (s *service) DeleteRecords(_ context.Context, _ string, records []libdns.Record) ([]libdns.Record, error) {
	s.writes++
	s.records = slices.DeleteFunc(s.records, func(old stored) bool {
		return slices.Contains(records, libdns.Record(old))
	})
	return records, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sync starts cold, and returns the messages of the problems. Each pair is a label and a target.
func sync(s *service, options *libdnsprovider.Options, pairs ...string) string {
	provider := must(libdnsprovider.New("registrar", s, options))
	defer provider.Close()
	syncer := must(clouddns.NewSync(provider, "me", nil))
	defer syncer.Close()
	wanted := must(clouddns.NewEndpoints())
	for pair := range slices.Chunk(pairs, 2) {
		must(0, wanted.Add(pair[0]+".example.com", pair[1:], nil))
	}
	var messages []string
	for problem := range must(syncer.Apply(context.Background(), wanted)).Problems() {
		messages = append(messages, problem.Code+": "+problem.Message)
	}
	return strings.Join(messages, "\n")
}

func TestDeletesUseTheRecordsAsTheyWereListed(t *testing.T) {
	s := &service{}
	for _, target := range []string{"192.0.2.1", "to.example.net", "other.example.net"} {
		problems, writes := sync(s, nil, "www", target), s.writes
		problems += sync(s, nil, "www", target)
		if problems != "" || s.writes != writes || len(s.records) != 2 {
			t.Fatalf("for %s: %q, %d more writes, %v", target, problems, s.writes-writes, s.records)
		}
	}
	if problems := sync(s, nil); problems != "" || len(s.records) != 0 {
		t.Fatal(problems, s.records)
	}
}

func TestARefusedNameFailsAlone(t *testing.T) {
	s := &service{refused: "b"}
	problems := sync(s, nil, "a", "192.0.2.1", "b", "192.0.2.1")
	if !strings.HasPrefix(problems, "rejected: ") || !strings.HasSuffix(problems, "this name is reserved") ||
		len(s.records) != 2 {
		t.Fatal(problems, s.records)
	}
}

func TestAFailedListingFailsItsZone(t *testing.T) {
	s := &service{down: true}
	if problems := sync(s, nil, "a", "192.0.2.1"); !strings.HasPrefix(problems, "zone-failed: ") || s.writes > 0 {
		t.Fatal(problems, s.writes)
	}
}

func TestTheLowestTTL(t *testing.T) {
	s := &service{minTTL: 10 * time.Minute}
	if problems := sync(s, nil, "a", "192.0.2.1"); !strings.Contains(problems, "now has 600") {
		t.Fatal(problems)
	}
	writes := s.writes
	if problems := sync(s, &libdnsprovider.Options{MinTTL: s.minTTL}, "a", "192.0.2.1"); problems != "" || s.writes != writes {
		t.Fatal(problems, s.writes-writes)
	}
}

func TestZonesMustBeListedOrNamed(t *testing.T) {
	withoutLister := struct{ libdnsprovider.Client }{&service{}}
	if _, err := libdnsprovider.New("registrar", withoutLister, nil); !errors.Is(err, clouddns.ErrInvalid) {
		t.Fatal(err)
	}
}

func TestAStatusOfTheClientIsKept(t *testing.T) {
	s := &service{busy: 1}
	if problems := sync(s, nil, "a", "192.0.2.1"); problems != "" || len(s.records) != 2 {
		t.Fatal(problems, s.records)
	}
}

func TestWrongOptionsAreRefused(t *testing.T) {
	for _, options := range []libdnsprovider.Options{
		{MinTTL: 600}, {MinTTL: -time.Minute}, {Zones: []string{"bücher.example"}}, {Zones: []string{"not a zone"}},
	} {
		if _, err := libdnsprovider.New("registrar", &service{}, &options); !errors.Is(err, clouddns.ErrInvalid) {
			t.Error(options, err)
		}
	}
}
