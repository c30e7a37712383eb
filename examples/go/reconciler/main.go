// Syncs one object at a time, as a Kubernetes controller does, from 16 goroutines that share one
// sync object and with it the zone's snapshot: reconciler zonefile:dir=zones example.com
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"sync"
	"sync/atomic"

	"clouddns"
)

const workers = 16

// service is what an informer would deliver. Without an address it has been deleted.
type service struct{ name, address string }

type reconciler struct {
	sync    *clouddns.Sync
	domain  string
	changes atomic.Int64
}

// reconcile makes, changes or removes the records of one service, and touches no other's.
func (r *reconciler) reconcile(ctx context.Context, object service) error {
	wanted, err := clouddns.NewEndpoints()
	if err != nil {
		return err
	}
	defer wanted.Close()
	if object.address != "" {
		if err := wanted.Add(object.name+"."+r.domain, []string{object.address}, nil); err != nil {
			return err
		}
	}
	report, err := r.sync.ApplySource(ctx, "service/default/"+object.name, wanted)
	if err != nil {
		return err
	}
	defer report.Close()
	r.changes.Add(int64(report.ChangeCount()))
	for problem := range report.Problems() {
		if problem.Severity == clouddns.SeverityError {
			return fmt.Errorf("%s: %s", problem.Code, problem.Message)
		}
	}
	return nil
}

func (r *reconciler) work(objects []service) {
	queue := make(chan service)
	var running sync.WaitGroup
	for range workers {
		running.Add(1)
		go func() {
			defer running.Done()
			for object := range queue {
				if err := r.reconcile(context.Background(), object); err != nil {
					log.Fatalf("%s: %v", object.name, err) // A controller would queue it again.
				}
			}
		}()
	}
	for _, object := range objects {
		queue <- object
	}
	close(queue)
	running.Wait()
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: reconciler PROVIDER DOMAIN")
	}
	provider, err := clouddns.OpenProvider(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer provider.Close()
	r := reconciler{domain: os.Args[2]}
	if r.sync, err = clouddns.NewSync(provider, "my-controller", nil); err != nil {
		log.Fatal(err)
	}
	defer r.sync.Close()

	var created []service
	for i := range 64 {
		created = append(created, service{fmt.Sprint("web-", i), fmt.Sprint("192.0.2.", i+1)})
	}
	r.work(created)
	r.work([]service{{"web-0", "198.51.100.1"}, {"web-1", ""}, created[2]})
	fmt.Println("changes:", r.changes.Load())
}
