// Package libdnsprovider makes a clouddns provider from any provider of github.com/libdns/libdns.
//
// libdns has no atomic batches and no compare-and-swap. So the library writes one record set at a
// time, and lists the zone before and after each round of writes.
package libdnsprovider

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"time"

	"clouddns"

	"github.com/libdns/libdns"
)

// Client is what a libdns provider must implement.
type Client interface {
	libdns.RecordGetter
	libdns.RecordAppender
	libdns.RecordSetter
	libdns.RecordDeleter
}

// Options are the optional settings of [New].
type Options struct {
	// The names of the zones. Without them, the client must be a [libdns.ZoneLister].
	Zones []string
	// Whether the zones are visible only from private networks.
	Private bool
	// The record types that the service stores and lists. The default is A, AAAA, CNAME, TXT, MX,
	// SRV, NS, CAA and PTR.
	Types []string
	// The lowest TTL that the service accepts. A lower one is raised to it.
	MinTTL time.Duration
}

const (
	defaultTTL = 300
	// It limits the time between a listing and the writes that rely on it.
	setsInBatch = 100
)

var zoneName = regexp.MustCompile(`^([\w/-]+\.)*[\w/-]+\.?$`)

// The library makes one call at a time, so there is no lock.
type adapter struct {
	client  Client
	options Options
	listed  map[string]map[setKey]*recordSet // by zone, from its last listing
}

// New returns a provider that reads and writes through client. The name is for messages, and
// options may be nil. It makes no request yet.
func New(name string, client Client, options *Options) (*clouddns.Provider, error) {
	a := &adapter{client: client, listed: map[string]map[setKey]*recordSet{}}
	if options != nil {
		a.options = *options
		a.options.Zones = slices.Clone(options.Zones)
	}
	if client == nil {
		return nil, fmt.Errorf("%s: the client is nil: %w", name, clouddns.ErrInvalid)
	}
	if _, lists := client.(libdns.ZoneLister); !lists && len(a.options.Zones) == 0 {
		return nil, fmt.Errorf("%s cannot list its zones, so set Options.Zones: %w", name, clouddns.ErrInvalid)
	}
	if ttl := a.options.MinTTL; ttl < 0 || ttl%time.Second != 0 {
		return nil, fmt.Errorf("%s: Options.MinTTL is %v; use whole seconds: %w", name, ttl, clouddns.ErrInvalid)
	}
	for _, zone := range a.options.Zones {
		if !zoneName.MatchString(zone) {
			return nil, fmt.Errorf("%s: %q in Options.Zones is not a DNS name in ASCII (Punycode): %w", name, zone, clouddns.ErrInvalid)
		}
	}
	return clouddns.NewProvider(name, clouddns.ProviderOps{DNS: a}, &clouddns.ProviderOptions{
		Atomic: new(bool), DefaultTTL: true, Type: a.options.Types, MaxBatchSets: setsInBatch,
	})
}

// failure keeps the client's own message, and gives it a status. Without a status, an error of a
// callback would end the whole sync and not only fail one zone or name.
type failure struct {
	error
	status clouddns.Status
}

func (f failure) Unwrap() []error { return []error{f.status, f.error} }

func withStatus(ctx context.Context, err error, status clouddns.Status) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(clouddns.Status)):
		return err
	}
	return failure{err, status}
}

// The library reads back after any failed write, so a wrong guess here loses nothing.
func writeError(ctx context.Context, err error) error {
	var network net.Error
	if errors.As(err, &network) {
		return withStatus(ctx, err, clouddns.ErrUnknown)
	}
	return withStatus(ctx, err, clouddns.ErrRejected)
}

func (a *adapter) ListZones(ctx context.Context, into *clouddns.Zones) error {
	names := a.options.Zones
	if len(names) == 0 {
		zones, err := a.client.(libdns.ZoneLister).ListZones(ctx)
		if err != nil {
			return withStatus(ctx, err, clouddns.ErrIo)
		}
		for _, zone := range zones {
			names = append(names, zone.Name)
		}
	}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSuffix(name, "."))
		if err := into.Add(name, name, &clouddns.ZonesAddOptions{Private: a.options.Private}); err != nil {
			return err
		}
	}
	return nil
}

func (a *adapter) ReadPage(ctx context.Context, page *clouddns.Page) error {
	zone := page.Zone().Name
	records, err := a.client.GetRecords(ctx, zone+".")
	if err != nil {
		return withStatus(ctx, err, clouddns.ErrIo)
	}
	a.listed[zone] = groupRecords(records, zone)
	for key, set := range a.listed[zone] {
		if err := page.Records().Add(key.name, key.kind, set.ttl, set.values, nil); err != nil {
			return withStatus(ctx, err, clouddns.ErrProtocol)
		}
	}
	return nil
}

// Apply gets one delete or one create.
func (a *adapter) Apply(ctx context.Context, batch *clouddns.Batch) error {
	zone := batch.Zone().Name
	for set := range batch.Deletes().All() {
		if _, err := a.client.DeleteRecords(ctx, zone+".", a.asListed(set, zone)); err != nil {
			return writeError(ctx, err)
		}
		delete(a.listed[zone], setKey{set.Name, set.Type})
	}
	return a.write(ctx, batch, a.client.AppendRecords)
}

func (a *adapter) Replace(ctx context.Context, batch *clouddns.Batch) error {
	return a.write(ctx, batch, a.client.SetRecords)
}

type writeCall func(context.Context, string, []libdns.Record) ([]libdns.Record, error)

func (a *adapter) write(ctx context.Context, batch *clouddns.Batch, call writeCall) error {
	zone := batch.Zone().Name
	for set := range batch.Creates().All() {
		delete(a.listed[zone], setKey{set.Name, set.Type})
		if _, err := call(ctx, zone+".", toLibdns(set, zone)); err != nil {
			return writeError(ctx, err)
		}
	}
	return nil
}

// asListed returns the client's own records, because a delete must match their spelling and may
// need their ProviderData.
func (a *adapter) asListed(set clouddns.Record, zone string) []libdns.Record {
	if listed := a.listed[zone][setKey{set.Name, set.Type}]; listed != nil && listed.has(set) {
		return listed.records
	}
	return toLibdns(set, zone)
}

// Adjust gives every set a TTL that the service takes. To libdns, a TTL of 0 has no clear meaning.
func (a *adapter) Adjust(_ context.Context, _ clouddns.Zone, wanted, into *clouddns.Records) error {
	for set := range wanted.All() {
		ttl := set.TTL
		if ttl == 0 {
			ttl = defaultTTL
		}
		ttl = max(ttl, uint32(a.options.MinTTL/time.Second))
		if err := into.Add(set.Name, set.Type, ttl, set.Values, nil); err != nil {
			return err
		}
	}
	return nil
}
