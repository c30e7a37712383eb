package clouddns_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"testing"
	"time"

	"clouddns"
)

var quiet = clouddns.WithLogger(context.Background(), slog.New(slog.NewTextHandler(io.Discard, nil)))

func TestResultsArriveOnAChannel(t *testing.T) {
	provider := must(clouddns.OpenProvider("memory:zone=example.com"))
	syncer := must(clouddns.NewSync(provider, "me", nil))
	controller := must(clouddns.NewController(nil, &clouddns.ControllerOptions{QueueResults: true}))
	ctx, cancel := context.WithTimeout(quiet, 30*time.Second)
	defer cancel()
	results := must(controller.Results(ctx))
	ended := make(chan error)
	go func() { ended <- controller.RunObjects(ctx, syncer) }()

	const objects = 20
	for i := 1; i <= objects; i++ {
		go func() {
			wanted := must(clouddns.NewEndpoints())
			defer wanted.Close()
			err := wanted.Add(fmt.Sprintf("n%d.example.com", i), []string{"192.0.2.1"}, nil)
			options := &clouddns.ControllerSetObjectOptions{Generation: i}
			if err = errors.Join(err, controller.SetObject(fmt.Sprint("site/", i), wanted, options)); err != nil {
				t.Error(err)
			}
		}()
	}
	for range objects {
		result := <-results
		if !result.IsSynced || result.Source != fmt.Sprint("site/", result.Generation) {
			t.Fatalf("%+v", result)
		}
	}
	cancel()
	for result := range results {
		t.Errorf("one result too many: %+v", result)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestClosingTheControllerClosesTheChannel(t *testing.T) {
	controller := must(clouddns.NewController(nil, &clouddns.ControllerOptions{QueueResults: true}))
	results := must(controller.Results(context.Background()))
	time.Sleep(10 * time.Millisecond)
	controller.Close()
	select {
	case <-results:
	case <-time.After(30 * time.Second):
		t.Error("the channel is still open")
	}
	if _, err := controller.Results(context.Background()); !errors.Is(err, clouddns.ErrClosed) {
		t.Error(err)
	}
	plain := must(clouddns.NewController(nil, nil))
	if _, err := plain.Results(context.Background()); !errors.Is(err, clouddns.ErrInvalid) {
		t.Error(err)
	}
}

func TestWithFreshSeesTheRecordOfAnotherReplica(t *testing.T) {
	ctx, provider := context.Background(), must(clouddns.OpenProvider("memory:zone=example.com"))
	first, second := must(clouddns.NewSync(provider, "me", nil)), must(clouddns.NewSync(provider, "me", nil))
	must(first.ApplySource(ctx, "site/web", nil))
	wanted := must(clouddns.NewEndpoints())
	if err := wanted.Add("www.example.com", []string{"192.0.2.1"}, nil); err != nil {
		t.Fatal(err)
	}
	must(second.ApplySource(ctx, "site/web", wanted))
	if must(first.ApplySource(clouddns.WithFresh(ctx), "site/web", nil)).IsEmpty() {
		t.Error("the record was not removed")
	}
}

// withResults returns a controller that has run once, and has a result for each of three objects.
func withResults(syncer *clouddns.Sync) *clouddns.Controller {
	controller := must(clouddns.NewController(nil, &clouddns.ControllerOptions{QueueResults: true, Once: true}))
	for _, name := range []string{"a", "b", "c"} {
		wanted := must(clouddns.NewEndpoints())
		must(0, wanted.Add(name+".example.com", []string{"192.0.2.1"}, nil))
		must(0, controller.SetObject("site/"+name, wanted, nil))
	}
	must(0, controller.FinishListing())
	must(0, controller.RunObjects(quiet, syncer))
	return controller
}

func newSync() *clouddns.Sync {
	return must(clouddns.NewSync(must(clouddns.OpenProvider("memory:zone=example.com")), "me", nil))
}

func TestACancelledChannelLosesNoResult(t *testing.T) {
	controller := withResults(newSync())
	defer controller.Close()
	for _, source := range []string{"site/a", "site/b", "site/c"} {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		result := <-must(controller.Results(ctx))
		cancel()
		if result.Source != source {
			t.Fatalf("got %q in place of %q", result.Source, source)
		}
	}
}

func TestClosingTheControllerEndsAChannelThatNobodyReads(t *testing.T) {
	controller := withResults(newSync())
	results := must(controller.Results(context.Background()))
	<-results
	before := runtime.NumGoroutine()
	controller.Close()
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() >= before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the goroutine of the channel is still there")
		}
	}
}

func TestAnObjectThatTheBindingRefusesKeepsItsRecords(t *testing.T) {
	syncer := newSync()
	withResults(syncer).Close()
	closed, incomplete := must(clouddns.NewEndpoints()), must(clouddns.NewEndpoints())
	closed.Close()
	_ = incomplete.Add("c.example.com\x00", nil, nil)
	controller := must(clouddns.NewController(nil, &clouddns.ControllerOptions{Once: true}))
	for source, endpoints := range map[string]*clouddns.Endpoints{"site/a": nil, "site/b": closed, "site/c": incomplete} {
		if controller.SetObject(source, endpoints, nil) == nil {
			t.Error(source, "was accepted")
		}
	}
	must(0, controller.FinishListing())
	must(0, controller.RunObjects(quiet, syncer))
	if changes := controller.Changes(); changes != 0 {
		t.Fatal(changes, "records were removed")
	}
}
