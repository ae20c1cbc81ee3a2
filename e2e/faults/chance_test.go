package faults

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

// deck deals its faults once in every size draws, in a seeded order, and the zero value otherwise.
// Unlike dice, it keeps the rate exact and lets no short run miss a kind.
type deck[T any] struct {
	mu     sync.Mutex
	random *rand.Rand
	cards  []T
	next   int
}

func newDeck[T any](seeds *rand.Rand, size int, faults ...T) *deck[T] {
	cards := make([]T, size)
	copy(cards, faults)
	return &deck[T]{random: rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64())), cards: cards}
}

func (d *deck[T]) draw() T {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.next == 0 {
		d.random.Shuffle(len(d.cards), func(i, j int) { d.cards[i], d.cards[j] = d.cards[j], d.cards[i] })
	}
	card := d.cards[d.next]
	d.next = (d.next + 1) % len(d.cards)
	return card
}

// tally counts what happened, by name.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) { t.addMany(name, 1) }

func (t *tally) addMany(name string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name] += n
}

func (t *tally) of(name string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[name]
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&lines, "\n%8d  %s", t.counts[name], name)
	}
	return lines.String()
}
