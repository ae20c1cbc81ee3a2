package table

import (
	"encoding/json"

	"github.com/google/btree"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/journal"
)

// action is what a request does to one item.
type action struct {
	TableName string
	Item      json.RawMessage
	Key       texts

	// kind is Put, Update, Delete or ConditionCheck.
	kind       string
	attributes texts
	address
}

// kinds gives the kind of action for an operation, and for a member of a batch or a transaction.
var kinds = map[string]string{
	"PutItem": "Put", "PutRequest": "Put", "Put": "Put",
	"DeleteItem": "Delete", "DeleteRequest": "Delete", "Delete": "Delete",
	"UpdateItem": "Update", "Update": "Update",
	"ConditionCheck": "ConditionCheck",
}

func actionsOf(operation string, body []byte) ([]action, error) {
	var request struct {
		action
		TransactItems []map[string]action
		RequestItems  map[string][]map[string]action
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	var actions []action
	add := func(name string, a action) {
		if a.kind = kinds[name]; a.kind != "" {
			actions = append(actions, a)
		}
	}
	add(operation, request.action)
	for _, member := range request.TransactItems {
		for name, a := range member {
			add(name, a)
		}
	}
	for tableName, members := range request.RequestItems {
		for _, member := range members {
			for name, a := range member {
				a.TableName = tableName
				add(name, a)
			}
		}
	}
	return actions, nil
}

// locate fills in each action's address. It leaves out one that names no table or no key, for which kumo refuses the request.
func (ts *Tables) locate(actions []action) (located []action) {
	for _, a := range actions {
		if a.table = ts.find(a.TableName); a.table == nil {
			continue
		}
		if a.attributes = a.Key; a.kind == "Put" {
			a.attributes = textsOf(a.Item)
		}
		var complete bool
		if a.id, complete = a.table.id(a.attributes); complete {
			a.key = a.table.schema.of(a.attributes)
			located = append(located, a)
		}
	}
	return located
}

// write has kumo carry out a request, and saves the outcome before anyone can read it.
func (ts *Tables) write(operation string, body []byte) (awsjson.Answer, error) {
	actions, err := actionsOf(operation, body)
	if err != nil {
		return invalid(err.Error()), nil //nolint:nilerr // the refusal is the answer
	}
	actions = ts.locate(actions)
	items, groups := make([]address, len(actions)), make([]uint32, len(actions))
	for i, a := range actions {
		items[i], groups[i] = a.address, groupOf(a.id)
	}
	defer ts.copies.lock(groups)()
	if err := ts.lend(items); err != nil {
		return awsjson.Answer{}, err
	}
	for _, a := range items {
		ts.copies.note(a, false)
	}
	answer, err := ts.kumo(TargetPrefix+operation, body)
	if err != nil || !answer.OK() {
		return answer, err
	}
	if err := ts.commit(actions); err != nil {
		return answer, err
	}
	for _, a := range items {
		ts.copies.note(a, true)
	}
	return answer, nil
}

func (ts *Tables) commit(actions []action) error {
	type outcome struct {
		table         *table
		before, after texts
	}
	var changes []journal.Change
	outcomes := map[string]outcome{}
	for _, a := range actions {
		switch a.kind {
		case "ConditionCheck":
			continue
		case "Delete":
			a.Item, a.attributes = nil, nil
		case "Update":
			var updated struct{ Item json.RawMessage }
			if err := ts.kumo.Do(TargetPrefix+"GetItem", map[string]any{"TableName": a.TableName, "Key": a.key}, &updated); err != nil {
				return err
			}
			a.Item, a.attributes = updated.Item, textsOf(updated.Item)
		}
		changes = append(changes, journal.Change{Key: a.id, Value: a.Item})
		outcomes[a.id] = outcome{a.table, textsOf(ts.journal.Get(a.id)), a.attributes}
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if err := ts.journal.Apply(changes...); err != nil {
		return err
	}
	for id, o := range outcomes {
		o.table.reindex(id, o.before, (*btree.BTreeG[row]).Delete)
		o.table.reindex(id, o.after, (*btree.BTreeG[row]).ReplaceOrInsert)
	}
	return nil
}
