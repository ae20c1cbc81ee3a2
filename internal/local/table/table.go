// Package table keeps DynamoDB's items in a journal, with ordered indexes, and answers the reads that Paraph makes.
// kumo would walk the whole table for each query. It still judges every write, on copies of the items concerned.
package table

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/google/btree"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/journal"
)

// TargetPrefix starts the target of each call to DynamoDB.
const TargetPrefix = "DynamoDB_20120810."

// Tables are all tables of an emulator. Their definitions are not kept: creating a table again finds its items, and indexes them anew.
type Tables struct {
	journal *journal.Journal
	kumo    awsjson.Service
	copies  copies

	// mu makes a change to the journal and to the indexes one step.
	mu     sync.RWMutex
	tables map[string]*table
}

// New serves the items in a journal.
func New(j *journal.Journal, kumo awsjson.Service) *Tables {
	return &Tables{journal: j, kumo: kumo, tables: map[string]*table{}}
}

// Call is an awsjson.Service.
func (ts *Tables) Call(target string, body []byte) (awsjson.Answer, error) {
	switch operation := strings.TrimPrefix(target, TargetPrefix); operation {
	case "CreateTable":
		return ts.create(target, body)
	case "DeleteTable":
		return ts.drop(target, body)
	case "GetItem", "Query", "Scan":
		if answer, plain, err := ts.read(operation, body); plain || err != nil {
			return answer, err
		}
		return ts.readInKumo(target, body)
	case "BatchGetItem", "TransactGetItems":
		return ts.readInKumo(target, body)
	case "PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems":
		return ts.write(operation, body)
	}
	return ts.kumo(target, body)
}

// texts are the string attributes of an item or a key, or the string values of an expression.
type texts map[string]struct{ S *string }

// Schema is a KeySchema: the partition key, then any sort key.
type Schema []struct{ AttributeName string }

// position is where an item sorts. It reports false if the item lacks an attribute.
func (s Schema) position(item texts) (string, bool) {
	values := make([]string, len(s))
	for i, key := range s {
		if item[key.AttributeName].S == nil {
			return "", false
		}
		values[i] = *item[key.AttributeName].S
	}
	return journal.Key(values...), true
}

func (s Schema) of(item texts) texts {
	key := texts{}
	for _, attribute := range s {
		key[attribute.AttributeName] = item[attribute.AttributeName]
	}
	return key
}

func itemPrefix(table string) string { return journal.Key("item", table) }

// Import gives the change that puts an item in a table that is yet to be created.
func Import(table string, schema Schema, item []byte) (journal.Change, error) {
	var attributes texts
	if err := json.Unmarshal(item, &attributes); err != nil {
		return journal.Change{}, err
	}
	position, complete := schema.position(attributes)
	if !complete {
		return journal.Change{}, fmt.Errorf("an item of the table %s has no key", table)
	}
	return journal.Change{Key: itemPrefix(table) + position, Value: item}, nil
}

type table struct {
	name, prefix string
	schema       Schema
	// indexes has the table's own order under the empty name.
	indexes map[string]*index
}

// id is an item's key in the journal.
func (t *table) id(item texts) (string, bool) {
	position, complete := t.schema.position(item)
	return t.prefix + position, complete
}

type index struct {
	keys Schema
	// order is keys and then the table's keys, which tell equal ones apart.
	order Schema
	rows  *btree.BTreeG[row]
}

type row struct{ position, id string }

func newIndex(keys, tableKeys Schema) *index {
	return &index{keys, slices.Concat(keys, tableKeys), btree.NewG(32, func(a, b row) bool { return a.position < b.position })}
}

// reindex applies an insertion or a deletion to each index that the item belongs in. A nil item belongs in none.
func (t *table) reindex(id string, item texts, apply func(*btree.BTreeG[row], row) (row, bool)) {
	for _, x := range t.indexes {
		if position, belongs := x.order.position(item); belongs {
			apply(x.rows, row{position, id})
		}
	}
}

// textsOf reads an item that has been read once before, or nil.
func textsOf(item []byte) (attributes texts) {
	_ = json.Unmarshal(item, &attributes)
	return attributes
}

func (ts *Tables) find(name string) *table {
	ts.mu.RLock()
	defer ts.mu.RUnlock()
	return ts.tables[name]
}

type definition struct {
	TableName                                     string
	KeySchema                                     Schema
	AttributeDefinitions                          []struct{ AttributeType string }
	GlobalSecondaryIndexes, LocalSecondaryIndexes []struct {
		IndexName string
		KeySchema Schema
	}
}

func (ts *Tables) create(target string, body []byte) (awsjson.Answer, error) {
	var d definition
	if err := json.Unmarshal(body, &d); err != nil {
		return invalid(err.Error()), nil //nolint:nilerr // the refusal is the answer
	}
	for _, attribute := range d.AttributeDefinitions {
		if attribute.AttributeType != "S" {
			return invalid("The local stack's tables have only strings as keys."), nil
		}
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	answer, err := ts.kumo(target, body)
	if err != nil || !answer.OK() {
		return answer, err
	}
	t := &table{d.TableName, itemPrefix(d.TableName), d.KeySchema, map[string]*index{"": newIndex(d.KeySchema, nil)}}
	for _, x := range slices.Concat(d.GlobalSecondaryIndexes, d.LocalSecondaryIndexes) {
		t.indexes[x.IndexName] = newIndex(x.KeySchema, d.KeySchema)
	}
	for id, item := range ts.journal.From(t.prefix, "") {
		t.reindex(id, textsOf(item), (*btree.BTreeG[row]).ReplaceOrInsert)
	}
	ts.tables[t.name] = t
	return answer, nil
}

func (ts *Tables) drop(target string, body []byte) (awsjson.Answer, error) {
	defer ts.copies.lockAll()()
	ts.mu.Lock()
	defer ts.mu.Unlock()
	answer, err := ts.kumo(target, body)
	if err != nil || !answer.OK() {
		return answer, err
	}
	var d definition
	if err := json.Unmarshal(body, &d); err != nil {
		return answer, err
	}
	ts.copies.forget(ts.tables[d.TableName])
	delete(ts.tables, d.TableName)
	var removals []journal.Change
	for id := range ts.journal.From(itemPrefix(d.TableName), "") {
		removals = append(removals, journal.Change{Key: id})
	}
	return answer, ts.journal.Apply(removals...)
}

func invalid(message string) awsjson.Answer {
	return awsjson.Refusal(http.StatusBadRequest, "ValidationException", message)
}
