package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/libdns/libdns"
	"github.com/miekg/dns"
)

const keyName = "sha256-key."

// nameServer is a libdns provider for a server that takes dynamic updates. As libdns specifies, it
// sends no prerequisites.
type nameServer struct{ address, secret string }

func (s nameServer) sign(message *dns.Msg) map[string]string {
	message.SetTsig(keyName, dns.HmacSHA256, 300, time.Now().Unix())
	return map[string]string{keyName: s.secret}
}

func (s nameServer) GetRecords(_ context.Context, zone string) (records []libdns.Record, _ error) {
	request := new(dns.Msg).SetAxfr(zone)
	parts, err := (&dns.Transfer{TsigSecret: s.sign(request), ReadTimeout: time.Minute}).In(request, s.address)
	if err != nil {
		return nil, err
	}
	for part := range parts {
		if part.Error != nil {
			return nil, part.Error
		}
		for _, rr := range part.RR {
			record, err := fromWire(rr, zone)
			if err != nil {
				return nil, err
			}
			records = append(records, record)
		}
	}
	return records, nil
}

func fromWire(rr dns.RR, zone string) (libdns.Record, error) {
	header := rr.Header()
	record := libdns.RR{
		Name: libdns.RelativeName(header.Name, zone),
		TTL:  time.Duration(header.Ttl) * time.Second,
		Type: dns.Type(header.Rrtype).String(),
		Data: strings.TrimPrefix(rr.String(), header.String()),
	}
	if header.Rrtype == dns.TypeTXT {
		wire := make([]byte, dns.Len(rr)+1)
		end, err := dns.PackRR(rr, wire, 0, nil, false)
		if err != nil {
			return nil, err
		}
		record.Data = ""
		for data := wire[end-int(header.Rdlength) : end]; len(data) > 0; data = data[1+int(data[0]):] {
			record.Data += string(data[1 : 1+int(data[0])])
		}
	}
	return record.Parse()
}

func toWire(record libdns.RR, zone string) (dns.RR, error) {
	if record.Type == "TXT" {
		var quoted []string
		for part := range slices.Chunk([]byte(record.Data), 255) {
			quoted = append(quoted, `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(string(part))+`"`)
		}
		record.Data = strings.Join(quoted, " ")
	}
	name := libdns.AbsoluteName(record.Name, zone)
	return dns.NewRR(fmt.Sprintf("%s %d IN %s %s", name, int(record.TTL.Seconds()), record.Type, record.Data))
}

func (s nameServer) update(ctx context.Context, zone string, records []libdns.Record, steps ...func(*dns.Msg, []dns.RR)) ([]libdns.Record, error) {
	var all []dns.RR
	for _, record := range records {
		rr, err := toWire(record.RR(), zone)
		if err != nil {
			return nil, err
		}
		all = append(all, rr)
	}
	request := new(dns.Msg).SetUpdate(zone)
	for _, step := range steps {
		step(request, all)
	}
	client := dns.Client{Net: "tcp", TsigSecret: s.sign(request), Timeout: time.Minute}
	response, _, err := client.ExchangeContext(ctx, request, s.address)
	if err == nil && response.Rcode != dns.RcodeSuccess {
		err = fmt.Errorf("the server answered %s", dns.RcodeToString[response.Rcode])
	}
	return records, err
}

func (s nameServer) AppendRecords(ctx context.Context, zone string, records []libdns.Record) ([]libdns.Record, error) {
	return s.update(ctx, zone, records, (*dns.Msg).Insert)
}

func (s nameServer) SetRecords(ctx context.Context, zone string, records []libdns.Record) ([]libdns.Record, error) {
	return s.update(ctx, zone, records, (*dns.Msg).RemoveRRset, (*dns.Msg).Insert)
}

func (s nameServer) DeleteRecords(ctx context.Context, zone string, records []libdns.Record) ([]libdns.Record, error) {
	return s.update(ctx, zone, records, (*dns.Msg).Remove)
}
