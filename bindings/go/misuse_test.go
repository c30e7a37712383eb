package clouddns_test

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"clouddns"
)

func inMemory() *clouddns.Sync {
	return must(clouddns.NewSync(must(clouddns.OpenProvider("memory:zone=example.com")), "me", nil))
}

func TestUseAfterClose(t *testing.T) {
	syncer, wanted := inMemory(), wanting("www.example.com")
	report := must(syncer.ApplySource(background, "service/a/b", wanted))
	wanted.Close()
	// Taken for nil, either would remove the name.
	for _, gone := range []*clouddns.Endpoints{wanted, {}} {
		_, err := syncer.ApplySource(background, "service/a/b", gone)
		expect(t, err, clouddns.ErrClosed)
	}
	report.Close()
	report.Close()
	if changes := slices.Collect(report.Changes()); len(changes) != 0 || report.IsEmpty() {
		t.Errorf("a closed plan gave %v, or claims to be empty", changes)
	}
	expect(t, report.Err(), clouddns.ErrClosed)
}

func TestAnEmptyScopeIsNotEverything(t *testing.T) {
	provider := must(clouddns.OpenProvider("memory:zone=example.com"))
	_, err := clouddns.NewSync(provider, "me", &clouddns.SyncOptions{Zone: []string{}})
	expect(t, err, clouddns.ErrInvalid)
}

func TestAGoodListOfNodesMakesUpForARefusedOne(t *testing.T) {
	groups := must(clouddns.NewGroups("k8s-ig", nil))
	expect(t, groups.SetInstances([]string{"b/a\x00"}), clouddns.ErrInvalid)
	expect(t, groups.SetInstances([]string{"b/a"}), nil)
	_, err := groups.Diff(must(clouddns.NewBackends("", nil)))
	expect(t, err, nil)
}

func TestAChildOutlivesItsParent(t *testing.T) {
	syncer, wanted := inMemory(), wanting("www.example.com")
	plan := must(syncer.Plan(background, wanted))
	syncer.Close()
	wanted.Close()
	runtime.GC()
	changes := slices.Collect(plan.Changes())
	plan.Close()
	if len(changes) != 1 || changes[0].After.Targets[0] != "192.0.2.1" {
		t.Error(changes)
	}
}

func TestANulIsRefusedAndSoIsTheStateThatLacksTheName(t *testing.T) {
	wanted := wanting("www.example.com")
	expect(t, wanted.Add("a.example.com\x00x", []string{"192.0.2.1"}, nil), clouddns.ErrInvalid)
	_, err := inMemory().Apply(background, wanted)
	expect(t, err, clouddns.ErrInvalid)
}

func together(goroutines int, work func(int)) {
	var running sync.WaitGroup
	for i := range goroutines {
		running.Add(1)
		go func() { defer running.Done(); work(i) }()
	}
	running.Wait()
}

func TestGoroutinesFillOneDesiredState(t *testing.T) {
	wanted := must(clouddns.NewEndpoints())
	together(8, func(g int) {
		for i := range 1000 {
			must(0, wanted.Add(fmt.Sprintf("w%d-%d.example.com", g, i), []string{"192.0.2.1"}, nil))
		}
	})
	if got := must(inMemory().Plan(background, wanted)).ChangeCount(); got != 8000 {
		t.Errorf("got %d changes", got)
	}
}

// No Waiter is among them, which would ask a resolver.
func freshObjects() []any {
	provider, wanted := must(clouddns.OpenProvider("memory:zone=example.com")), wanting("a.example.com")
	syncer, source := must(clouddns.NewSync(provider, "me", nil)), must(clouddns.NewSource(nil))
	must(0, source.AddText("in.yaml", "endpoints: []"))
	zones := must(provider.ListZones(background))
	return []any{provider, syncer, wanted, source, zones, must(syncer.Plan(background, wanted)),
		must(clouddns.NewControl(nil)), must(clouddns.NewRecords()), must(clouddns.NewPlanner("me", nil)),
		must(clouddns.NewController(nil, nil)), must(clouddns.NewGroups("k8s-ig", nil)),
		new(clouddns.Plan), (*clouddns.Sync)(nil), new(clouddns.Page), (*clouddns.Batch)(nil)}
}

var plain = []any{"www.example.com", "example.com", "service/a/b", "endpoints: []", "A", "a\x00b",
	[]string{"192.0.2.1"}, clouddns.FormatJSON, clouddns.Format(99), clouddns.Zone{ID: "Z1"}}

// callAtRandom reports whether the call worked.
func callAtRandom(chance *rand.Rand, objects []any) bool {
	subject := reflect.ValueOf(objects[chance.Intn(len(objects))])
	index := chance.Intn(subject.NumMethod())
	name, method := subject.Type().Method(index).Name, subject.Method(index)
	if strings.Contains(name, "Cluster") || name == "Close" && chance.Intn(4) > 0 {
		return false
	}
	quiet := clouddns.WithLogger(background, slog.New(slog.NewTextHandler(new(strings.Builder), nil)))
	ctx, cancel := context.WithTimeout(quiet, 3*time.Millisecond)
	defer cancel()
	var arguments []reflect.Value
	for i := range method.Type().NumIn() {
		fitting := []reflect.Value{reflect.Zero(method.Type().In(i))}
		for _, each := range slices.Concat(objects, plain, []any{ctx, ctx, ctx, ctx}) {
			if reflect.TypeOf(each).AssignableTo(method.Type().In(i)) {
				fitting = append(fitting, reflect.ValueOf(each))
			}
		}
		arguments = append(arguments, fitting[chance.Intn(len(fitting))])
	}
	for _, result := range method.Call(arguments) {
		if err, _ := result.Interface().(error); err != nil {
			return false
		}
		if result.Kind() == reflect.Func {
			for range result.Seq() {
			}
		}
	}
	return true
}

func TestCallsAtRandom(t *testing.T) {
	var worked atomic.Int64
	for round := range 60 {
		objects := freshObjects()
		together(4, func(g int) {
			chance := rand.New(rand.NewSource(int64(4*round + g)))
			for range 150 {
				if callAtRandom(chance, objects) {
					worked.Add(1)
				}
			}
		})
		runtime.GC()
	}
	if worked.Load() < 5000 {
		t.Errorf("only %d calls worked", worked.Load())
	}
}
