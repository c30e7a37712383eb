// Plans with external-dns's plan package, on the input that ../../planner.c makes for libclouddns.
//
// Usage: planner NAMES ROUNDS. It prints one JSON object.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"sigs.k8s.io/external-dns/endpoint"
	"sigs.k8s.io/external-dns/plan"
)

const (
	owner  = "bench"
	page   = 1000
	marker = "heritage=external-dns,external-dns/owner=" + owner
)

func argument(index int) int {
	if len(os.Args) != 3 {
		log.Fatal("usage: planner NAMES ROUNDS")
	}
	number, err := strconv.Atoi(os.Args[index])
	if err != nil || number < 1 {
		log.Fatalf("%q is no count", os.Args[index])
	}
	return number
}

// peakMemory is the most that this process has had resident, in bytes.
func peakMemory() int {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		log.Fatal(err)
	}
	words := strings.Fields(string(status))
	kilobytes, err := strconv.Atoi(words[slices.Index(words, "VmHWM:")+1])
	if err != nil {
		log.Fatal(err)
	}
	return kilobytes * 1024
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// seconds is the lesser of wall time and CPU time, so that neither a busy machine nor a collector
// on another core counts against the work.
func seconds(work func()) float64 {
	began, used := time.Now(), cpuTime()
	work()
	return min(time.Since(began), cpuTime()-used).Seconds()
}

type texts struct{ name, live, wanted string }

func makeTexts(from, to int) []texts {
	all := make([]texts, 0, to-from)
	for index := from; index < to; index++ {
		live := fmt.Sprintf("198.18.%d.%d", index>>8&255, index&255)
		each := texts{fmt.Sprintf("svc-%d.team-%d.example.com", index, index%97), live, live}
		if index%100 == 0 {
			each.wanted = "192.0.2.1"
		}
		all = append(all, each)
	}
	return all
}

// load does the least that its TXT registry does before a plan: it reads each marker into labels.
func load(input *plan.Plan, all []texts) {
	for _, each := range all {
		labels, err := endpoint.NewLabelsFromStringPlain(marker)
		if err != nil {
			log.Fatal(err)
		}
		current := endpoint.NewEndpointWithTTL(each.name, endpoint.RecordTypeA, 300, each.live)
		current.Labels = labels
		desired := endpoint.NewEndpointWithTTL(each.name, endpoint.RecordTypeA, 300, each.wanted)
		input.Current, input.Desired = append(input.Current, current), append(input.Desired, desired)
	}
}

func main() {
	names, rounds := argument(1), argument(2)
	input := plan.Plan{
		Policies:       []plan.Policy{&plan.SyncPolicy{}},
		ManagedRecords: []string{endpoint.RecordTypeA, endpoint.RecordTypeAAAA, endpoint.RecordTypeCNAME},
		OwnerID:        owner,
	}
	loading := 0.0
	for from := 0; from < names; from += page {
		all := makeTexts(from, min(from+page, names))
		loading += seconds(func() { load(&input, all) })
	}
	var planning []float64
	var result *plan.Changes
	for range rounds {
		runtime.GC()
		planning = append(planning, seconds(func() { result = input.Calculate().Changes }))
	}
	changes := len(result.Create) + len(result.UpdateNew) + len(result.Delete)
	fmt.Printf("{\"load\": %f, \"plan\": %f, \"changes\": %d, \"peak\": %d}\n",
		loading, slices.Min(planning), changes, peakMemory())
}
