module clouddns/libdnsprovider

go 1.23

require (
	clouddns v0.0.0
	github.com/libdns/libdns v1.1.1
)

replace clouddns => ../go
