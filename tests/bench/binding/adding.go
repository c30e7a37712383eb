// Does what ../adding.c does.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"syscall"

	"clouddns"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	texts := make([][2]string, must(strconv.Atoi(os.Args[1])))
	for i := range texts {
		texts[i][0] = fmt.Sprintf("svc-%d.team-%d.example.com", i, i%97)
		texts[i][1] = fmt.Sprintf("198.18.%d.%d", i>>8&255, i&255)
	}
	planner := must(clouddns.NewPlanner("bench", nil))
	check(planner.AddZone("Z", "example.com", clouddns.VisibilityPublic, nil))
	wanted := must(clouddns.NewEndpoints())
	began := cpuSeconds()
	for _, text := range texts {
		check(wanted.Add(text[0], []string{text[1]}, nil))
	}
	added := cpuSeconds()
	plan := must(planner.Plan(wanted))
	fmt.Printf(`{"add": %f, "both": %f, "changes": %d}`+"\n", added-began, cpuSeconds()-began, plan.ChangeCount())
}
