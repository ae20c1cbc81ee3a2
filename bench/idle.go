package main

import (
	"context"
	"os"
	"time"

	"github.com/paraph/paraph/internal/topology"
)

const billedMonth = 730 * time.Hour

// What Lambda does to a queue with nothing in it, and a guess at the size of the two images.
const (
	pollersPerQueue = 5
	longPoll        = 20 * time.Second
	imagesGB        = 1.5
)

// What infra/ deploys by default besides the topology: a test there holds it to these numbers. An idle stack reports no metric.
const (
	deployedKeys    = 2
	deployedSecrets = 1
	deployedAlarms  = 11
)

func idleMonth(ctx context.Context, s meteredStack) ([]row, error) {
	const sweeps = 20
	if err := s.Sweep(ctx); err != nil {
		return nil, err
	}
	if _, _, err := s.reading(ctx); err != nil {
		return nil, err
	}
	for range sweeps {
		if err := s.Sweep(ctx); err != nil {
			return nil, err
		}
	}
	used, _, err := s.reading(ctx)
	if err != nil {
		return nil, err
	}
	sweeper, _ := topology.Find(topology.Sweep)
	for c := range used {
		used[c] *= float64(billedMonth/sweeper.Schedule) / sweeps
	}
	used[keyMonths], used[secretMonths], used[alarmMonths] = deployedKeys, deployedSecrets, deployedAlarms
	used[queueRequests] += float64(len(topology.QueueNames())) * pollersPerQueue * float64(billedMonth/longPoll)
	used[imageStorage] = imagesGB
	return []row{{"idle_month", used.total(), 0, "USD"}}, used.print(os.Stdout, "An idle month")
}
