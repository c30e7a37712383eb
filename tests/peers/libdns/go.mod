module clouddns.invalid/peers/libdns

go 1.23

require (
	clouddns v0.0.0
	clouddns/libdnsprovider v0.0.0
	github.com/libdns/libdns v1.1.1
	github.com/miekg/dns v1.1.63
)

require (
	golang.org/x/mod v0.18.0 // indirect
	golang.org/x/net v0.31.0 // indirect
	golang.org/x/sync v0.7.0 // indirect
	golang.org/x/sys v0.27.0 // indirect
	golang.org/x/tools v0.22.0 // indirect
)

replace clouddns => ../../../bindings/go

replace clouddns/libdnsprovider => ../../../bindings/libdnsprovider
