// Serves external-dns's in-memory provider through its own webhook server.
// Usage: webhook ADDRESS ZONE...
package main

import (
	"os"
	"time"

	"sigs.k8s.io/external-dns/provider/inmemory"
	"sigs.k8s.io/external-dns/provider/webhook/api"
)

func main() {
	provider := inmemory.NewInMemoryProvider(inmemory.InMemoryInitZones(os.Args[2:]))
	api.StartHTTPApi(provider, nil, time.Minute, time.Minute, os.Args[1])
}
