package table

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"slices"
	"sync"

	"github.com/paraph/paraph/internal/local/awsjson"
)

const (
	groupCount = 256
	// copiesPerGroup bounds what kumo holds, so that its heap does not grow with the table.
	copiesPerGroup = 20
	// maxBatch is BatchWriteItem's limit.
	maxBatch = 25
)

// address names an item, which need not exist.
type address struct {
	table *table
	id    string
	key   texts
}

// copies knows which items kumo holds. An item's group is locked from before kumo judges a write until the journal has it,
// so both see the writes to an item in one order.
type copies [groupCount]struct {
	sync.Mutex
	held map[string]heldCopy
}

type heldCopy struct {
	address
	// current is false while kumo may have something other than the journal has.
	current bool
}

func groupOf(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) % groupCount }

func (c *copies) lock(groups []uint32) (unlock func()) {
	slices.Sort(groups)
	groups = slices.Compact(groups)
	for _, g := range groups {
		c[g].Lock()
	}
	return func() {
		for _, g := range groups {
			c[g].Unlock()
		}
	}
}

func (c *copies) lockAll() (unlock func()) {
	groups := make([]uint32, groupCount)
	for g := range groups {
		groups[g] = uint32(g)
	}
	return c.lock(groups)
}

func (c *copies) note(a address, current bool) {
	group := &c[groupOf(a.id)]
	if group.held == nil {
		group.held = map[string]heldCopy{}
	}
	group.held[a.id] = heldCopy{a, current}
}

func (c *copies) forget(t *table) {
	for g := range c {
		maps.DeleteFunc(c[g].held, func(_ string, h heldCopy) bool { return h.table == t })
	}
}

// lend makes kumo's copies of some items current, after taking back the copies of each of their groups that is full.
func (ts *Tables) lend(items []address) error {
	for _, a := range items {
		if group := &ts.copies[groupOf(a.id)]; len(group.held) >= copiesPerGroup {
			var all []address
			for _, h := range group.held {
				all = append(all, h.address)
			}
			if err := ts.setCopies(all, func(string) []byte { return nil }); err != nil {
				return err
			}
			group.held = nil
		}
	}
	outdated := slices.DeleteFunc(slices.Clone(items), func(a address) bool {
		h, held := ts.copies[groupOf(a.id)].held[a.id]
		return h.current || !held && ts.journal.Get(a.id) == nil
	})
	if err := ts.setCopies(outdated, ts.journal.Get); err != nil {
		return err
	}
	for _, a := range outdated {
		ts.copies.note(a, true)
	}
	return nil
}

// setCopies gives kumo each item's value, or removes the item from kumo if that is nil.
func (ts *Tables) setCopies(items []address, value func(id string) []byte) error {
	type object = map[string]any
	for batch := range slices.Chunk(items, maxBatch) {
		requests := map[string][]object{}
		for _, a := range batch {
			ts.copies.note(a, false)
			request := object{"DeleteRequest": object{"Key": a.key}}
			if item := value(a.id); item != nil {
				request = object{"PutRequest": object{"Item": json.RawMessage(item)}}
			}
			requests[a.table.name] = append(requests[a.table.name], request)
		}
		if err := ts.kumo.Do(TargetPrefix+"BatchWriteItem", object{"RequestItems": requests}, nil); err != nil {
			return err
		}
	}
	return nil
}

// readInKumo lends kumo every item, for a read that Paraph does not make, such as one with a filter. It is right, and slow.
func (ts *Tables) readInKumo(target string, body []byte) (awsjson.Answer, error) {
	defer ts.copies.lockAll()()
	var all []address
	for g := range ts.copies {
		for _, h := range ts.copies[g].held {
			if !h.current {
				all = append(all, h.address)
			}
		}
	}
	ts.mu.RLock()
	for _, t := range ts.tables {
		for id, item := range ts.journal.From(t.prefix, "") {
			all = append(all, address{t, id, t.schema.of(textsOf(item))})
		}
	}
	ts.mu.RUnlock()
	if err := ts.setCopies(all, ts.journal.Get); err != nil {
		return awsjson.Answer{}, err
	}
	return ts.kumo(target, body)
}
