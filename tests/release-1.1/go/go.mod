module client

go 1.23

require clouddns v0.0.0

replace clouddns => ../../../bindings/go
