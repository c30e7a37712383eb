package libdnsprovider

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"clouddns"

	"github.com/libdns/libdns"
)

type setKey struct{ name, kind string }

// recordSet holds the listed records of one name and type.
type recordSet struct {
	ttl     uint32
	values  []string // in zone-file syntax
	records []libdns.Record
}

func (s *recordSet) has(set clouddns.Record) bool {
	return slices.Equal(s.values, set.Values)
}

// A service that signs a zone maintains these itself, and they may stand beside a CNAME.
var dnssecTypes = []string{"RRSIG", "NSEC", "NSEC3", "NSEC3PARAM", "DNSKEY", "CDS", "CDNSKEY"}

func groupRecords(records []libdns.Record, zone string) map[setKey]*recordSet {
	sets := map[setKey]*recordSet{}
	for _, record := range records {
		rr := record.RR()
		name := strings.TrimSuffix(libdns.AbsoluteName(rr.Name, zone+"."), ".")
		key := setKey{strings.ToLower(name), strings.ToUpper(rr.Type)}
		if slices.Contains(dnssecTypes, key.kind) {
			continue
		}
		if sets[key] == nil {
			sets[key] = &recordSet{ttl: uint32(max(rr.TTL, 0) / time.Second)}
		}
		set, value := sets[key], rr.Data
		if key.kind == "TXT" {
			value = quote(value)
		}
		if !slices.Contains(set.values, value) {
			set.values = append(set.values, value)
		}
		set.records = append(set.records, record)
	}
	return sets
}

// quote writes a text as the strings of a TXT record, which hold 255 bytes each.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for i, c := range []byte(text) {
		if i > 0 && i%255 == 0 {
			quoted.WriteString(`" "`)
		}
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&quoted, `\%03d`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	return quoted.String() + `"`
}

// toLibdns gives each record its own struct type where libdns has one, as many clients expect.
func toLibdns(set clouddns.Record, zone string) []libdns.Record {
	data := set.Values
	if set.Type == "TXT" {
		data = set.Targets
	}
	var records []libdns.Record
	for _, each := range data {
		rr := libdns.RR{
			Name: libdns.RelativeName(set.Name, zone),
			TTL:  time.Duration(set.TTL) * time.Second,
			Type: set.Type,
			Data: each,
		}
		if parsed, err := rr.Parse(); err == nil && parsed.RR().Name == rr.Name {
			records = append(records, parsed)
		} else {
			records = append(records, rr)
		}
	}
	return records
}
